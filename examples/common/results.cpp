#include "results.hpp"

#include <cstdio>

#include <png.h>

#include "frameloom/vulkan/staging.hpp"

namespace examples {

using namespace frameloom;
using namespace frameloom::vulkan;

void write_png(Backend& backend, const Image& picture, const std::string& file) {
    Staging staging(backend);
    Graph graph;
    backend.begin_frame();
    const PendingReadback texels = staging.read_back(graph, picture.import_into(graph), {.queue = queue::readback});
    backend.submit(backend.compile(graph));
    backend.wait_idle();

    const auto [width, height] = picture.descriptor().extent;
    png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    if (png_image_write_to_file(&image, file.c_str(), 0, texels.bytes().data(), 0, nullptr) == 0) {
        throw Error(ErrorCode::io, "cannot write '" + file + "'");
    }
}

int report_findings(Device& device) {
    const std::vector<std::string> findings = device.take_findings();
    for (const std::string& finding : findings) std::fprintf(stderr, "%s\n", finding.c_str());
    std::printf("validation: %zu findings%s\n", findings.size(), device.validates_strictly() ? " (strict layer)" : "");
    return findings.empty() ? 0 : 1;
}

}  // namespace examples
