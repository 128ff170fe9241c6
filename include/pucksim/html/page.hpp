#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include <pucksim/experiment/model.hpp>
#include <pucksim/search/findings.hpp>

namespace pucksim {

/// A plan or a photograph to draw under the map, with the coordinates of its edges.
struct MapPicture {
    /// PNG or JPEG.
    std::string file;
    double west;
    double south;
    double east;
    double north;
};

struct HtmlOptions {
    /// The run to replay. By default it is the first run of the best scenario in `findings`, or else of the result.
    std::optional<std::string> scenario{};
    std::optional<std::uint64_t> replication{};
    /// The part of the run that is replayed. It ends sooner if the page is full.
    Time from{};
    Time until = Time::never();
    /// The elements, groups or pucks that the replay follows. Names may have wildcards, and a puck is given by its
    /// label, such as "truck#3". By default the replay follows every element that is not hidden.
    std::vector<std::string> follow{};
    std::optional<MapPicture> picture{};
    /// The metrics to show first, in place of the main metrics.
    std::vector<std::string> metrics{};
    /// Shown as the way to repeat the study.
    std::string command{};
    /// Adds the text of each line of the model's source at which a puck waited.
    bool source = false;
    Findings findings{};
};

/// Writes one self-contained web page with the results and a replay. To record that, it runs one replication again,
/// in a process that can change no file and print nothing. If the run comes out differently, the page says so and has
/// no replay. Throws StudyError if the result lacks the chosen run, or the library was built without PUCKSIM_HTML.
void write_html(std::ostream& out, const Model& model, const StudyResult& result, const HtmlOptions& options = {});

namespace detail {

/// From "FILE,WEST,SOUTH,EAST,NORTH". Throws StudyError.
MapPicture parse_map_picture(std::string text);

/// Throws what `write_html` would, as far as can be known before the study has run. `study` may be null.
void check_html(const Model& model, const Study* study, const HtmlOptions& options);

/// A warning to print if the replay would begin after its run ended, or is to follow an element that does not exist.
/// Otherwise it is empty.
std::string replay_warning(const StudyResult& result, const HtmlOptions& options);

}  // namespace detail
}  // namespace pucksim
