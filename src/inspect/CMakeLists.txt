find_package(nlohmann_json REQUIRED)
frameloom_add_module(inspect PUBLIC frameloom::graph frameloom::chain PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The report's page, with its style and script inlined, becomes one string.
foreach(part css js html)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/report.${part})
    file(READ page/report.${part} report_${part})
endforeach()
string(CONFIGURE "${report_html}" page @ONLY)
frameloom_text_literal(page "${page}")
file(CONFIGURE OUTPUT report_page.cpp @ONLY CONTENT [[
#include "inspect/diagram.hpp"

const std::string_view frameloom::report_page = @page@;
]])
target_sources(frameloom_inspect PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/report_page.cpp)
