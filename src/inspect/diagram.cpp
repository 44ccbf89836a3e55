#include "inspect/diagram.hpp"

#include <nlohmann/json.hpp>

#include "inspect/wording.hpp"

namespace frameloom {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagram::Fact, heading, text, note, link)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagram::Item, name, detail, why, facts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagram::Pass, item, lane, signal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagram::Resource, item, heap, offset, size, first, last)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagram::Edge, from, to, resource, previous_frame)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagram::Sync, item, kind, from, to)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagram, title, subtitle, lanes, passes, resources, edges, syncs, heaps, unshared,
                                   peak_live)

namespace {

std::string dump_as_utf8(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string as_utf8(const std::string& text) {
    return nlohmann::json::parse(dump_as_utf8(text)).get<std::string>();
}

std::string render_page(const Diagram& diagram) {
    constexpr std::string_view marker = "\"DIAGRAM\"";
    const std::size_t at = report_page.find(marker);
    std::string page(report_page.substr(0, at));
    // Only a `<` can end a script element, and in JSON it occurs only in strings, where it may be escaped.
    for (const char letter : dump_as_utf8(diagram))
        page += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
    return page.append(report_page.substr(at + marker.size()));
}

}  // namespace frameloom
