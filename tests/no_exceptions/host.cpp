#include <cstdlib>
#include <iostream>

#include "every_header.hpp"

namespace {

using namespace frameloom;

void read_what_nothing_wrote(vulkan::Graph& graph) {
    const auto image = graph.create<vulkan::Image>("image", {.extent = {4, 4}, .format = Format::rgba8});
    graph.add_pass(
        "reader", [&](vulkan::PassBuilder& pass) { pass.read(image, vulkan::access::sampled); },
        [](vulkan::PassContext&) {});
}

}  // namespace

int main() {
    set_error_handler([](const Error& error) {
        std::cout << "handled: " << error.what() << '\n' << std::flush;
        std::_Exit(0);
    });

    vulkan::Graph graph;
    if (const auto error = try_call([&] { read_what_nothing_wrote(graph); })) {
        std::cout << "returned: " << error->what() << '\n';
    }

    graph.reset();
    graph.add_pass(
        "next", [](vulkan::PassBuilder& pass) { pass.set_side_effect(); },
        [](vulkan::PassContext&) { std::cout << "ran\n"; });
    graph.compile();
    vulkan::PassContext context;
    graph.execute(context);

    graph.reset();
    read_what_nothing_wrote(graph);
    return 1;
}
