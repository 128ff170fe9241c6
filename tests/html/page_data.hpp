#pragma once

#include <nlohmann/json.hpp>
#include <sstream>

#include <pucksim/html/page.hpp>
#include <pucksim/pucksim.hpp>

namespace pucksim {

inline nlohmann::json data_of(const Model& model, const StudyResult& result, const HtmlOptions& options = {}) {
    std::ostringstream out;
    write_html(out, model, result, options);
    const std::string page = out.str();
    const std::size_t start = page.find('>', page.find("id=\"data\"")) + 1;
    return nlohmann::json::parse(page.substr(start, page.find("</script>", start) - start));
}

inline nlohmann::json replay_of(const Model& model, const StudyResult& result, const HtmlOptions& options = {}) {
    return data_of(model, result, options).at("replay");
}

inline nlohmann::json node_called(const nlohmann::json& replay, const std::string& name) {
    for (const nlohmann::json& node : replay.at("nodes"))
        if (node.at("name") == name) return node;
    return {};
}

inline nlohmann::json history_of(const nlohmann::json& replay, const std::string& name) {
    return node_called(replay, name).at("history");
}

}  // namespace pucksim
