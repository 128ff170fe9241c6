#pragma once

// The data of the page, whose types are in page/types.d.ts.

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

#include <pucksim/html/page.hpp>

namespace pucksim::detail {

using Json = nlohmann::json;

/// JSON has no infinity, and null stands for NaN.
inline Json figure(double value) {
    return std::isinf(value) ? Json(value > 0 ? "Infinity" : "-Infinity") : Json(value);
}

/// The data as text that is safe inside a <script> element.
std::string embedded(const Json& data);

/// The page is sent to other people, and the names of folders may reveal users and clients. This numbers the folders in
/// every text of the page's data, so that "clients/acme/fleet.csv" becomes "FOLDER1/fleet.csv".
void hide_folders(Json& data);

/// The settings and the estimates. If there are too many scenarios, some are left out, but never `kept`.
Json study_data(const Model& model, const StudyResult& result, const HtmlOptions& options, const ScenarioResult* kept);

/// The verdict of a search or a ranking, and the sensitivity to uncertain inputs.
Json findings_data(const StudyResult& result, const Findings& findings);

/// The picture with its file as a data URL. Throws StudyError if it cannot be read, is too large or is no picture.
Json picture_data(const MapPicture& picture);

/// The number of the run's replication. Under --batches, all runs are batches of one replication.
inline std::uint64_t number_of(const StudyResult& result, const Replication& run) {
    return result.batches ? result.study.only_replication.value_or(1) : run.number;
}

/// Makes this run again, and records it. Throws if it does not come out the same.
Json replay_data(const Model& model, const StudyResult& result, const Scenario& scenario, const Replication& run,
                 const HtmlOptions& options);

}  // namespace pucksim::detail
