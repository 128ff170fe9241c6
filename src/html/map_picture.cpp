#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <cstdlib>
#include <fstream>

#include "data.hpp"

namespace pucksim::detail {
namespace {

constexpr std::size_t most_picture_bytes = 8'000'000;

std::string base64_of(std::string_view bytes) {
    using Digits =
        boost::archive::iterators::base64_from_binary<boost::archive::iterators::transform_width<const char*, 6, 8>>;
    return std::string{Digits{bytes.data()}, Digits{bytes.data() + bytes.size()}}.append((3 - bytes.size() % 3) % 3,
                                                                                         '=');
}

}  // namespace

MapPicture parse_map_picture(std::string text) {
    MapPicture picture{};
    for (double* edge : {&picture.north, &picture.east, &picture.south, &picture.west}) {
        const std::size_t comma = text.rfind(',');
        char* end = nullptr;
        if (comma != std::string::npos && comma + 1 < text.size()) *edge = std::strtod(&text[comma + 1], &end);
        if (end == nullptr || *end != 0)
            throw StudyError(
                "--map-picture needs a file and the coordinates of its west, south, east and north edges, "
                "as in plan.png,0,0,2000,1200");
        text.resize(comma);
    }
    picture.file = std::move(text);
    return picture;
}

Json picture_data(const MapPicture& picture) {
    const auto refusal = [&](std::string_view problem) {
        return StudyError(fmt::format("the map's picture '{}' {}", picture.file, problem));
    };
    const auto is_length = [](double length) { return length > 0 && std::isfinite(length); };
    if (!is_length(picture.east - picture.west) || !is_length(picture.north - picture.south))
        throw refusal("must have its east edge beyond its west, and its north beyond its south");
    std::ifstream file{picture.file, std::ios::binary};
    if (!file) throw refusal("cannot be read");
    std::string bytes(most_picture_bytes + 1, 0);
    bytes.resize(static_cast<std::size_t>(file.read(bytes.data(), std::ssize(bytes)).gcount()));
    const char* format = bytes.starts_with("\x89PNG") ? "png" : bytes.starts_with("\xFF\xD8\xFF") ? "jpeg" : nullptr;
    if (format == nullptr) throw refusal("is neither PNG nor JPEG. Save it as one of those");
    if (bytes.size() > most_picture_bytes) throw refusal("has more than 8 MB. Save it with fewer pixels");
    return {{"url", fmt::format("data:image/{};base64,{}", format, base64_of(bytes))},
            {"edges", {picture.west, picture.south, picture.east, picture.north}}};
}

}  // namespace pucksim::detail
