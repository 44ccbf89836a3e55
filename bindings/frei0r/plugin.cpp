// A frei0r filter whose parameters are a chain and its settings.

#include <array>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>

#include "frameloom/frameloom.h"

#include "host.hpp"

extern "C" {
#include <frei0r.h>
}

namespace {

constexpr std::array<f0r_param_info_t, 2> parameters{{
    {"Chain", F0R_PARAM_STRING, "An effect's name, or the path of a chain file, a shader, a preset or a LUT"},
    {"Settings", F0R_PARAM_STRING, "NAME=VALUE pairs, with spaces between them"},
}};

void check(frameloom_error* error) {
    const std::unique_ptr<frameloom_error, void (*)(frameloom_error*)> owned(error, frameloom_error_free);
    if (error != nullptr) throw std::runtime_error(error->message);
}

class Filter {
public:
    Filter(unsigned width, unsigned height, const void* caller) : width_(width), height_(height), host_(caller) {
        if (!host_.may_pad_rows(width)) return;
        std::fprintf(stderr,
                     "frameloom: warning: FFmpeg 5 may shear the picture of any frei0r filter, since the width %u is "
                     "no multiple of 16; pad it first and crop it after\n",
                     width);
    }

    [[nodiscard]] const char* text(int index) const { return texts_.at(index).c_str(); }

    // Editors set every parameter before every frame.
    void set_text(int index, const char* text) {
        if (texts_.at(index) == text) return;
        texts_[index] = text;
        // A setting that is no longer named goes back to its default, which for a pass's own value takes a new chain.
        if (index == 0 || setting_names() != names_) chain_.reset();
        has_changed_ = true;
        has_failed_ = false;
    }

    // The interface cannot fail, and the input unchanged would pass for a result.
    void update(double time, const std::uint32_t* input, std::uint32_t* output) noexcept {
        try {
            if (!has_failed_) return run(host_.seconds(time), input, output);
        } catch (const std::exception& error) {
            std::fprintf(stderr, "frameloom: error: %s\n", error.what());
            has_failed_ = true;
        }
        constexpr std::uint8_t stripes[2][4] = {{255, 0, 255, 255}, {0, 0, 0, 255}};
        for (std::size_t at = 0; at < std::size_t{width_} * height_; ++at)
            std::memcpy(output + at, stripes[(at % width_ + at / width_) / 16 % 2], sizeof *output);
    }

private:
    void for_each_setting(const auto& use) const {
        std::istringstream words(texts_[1]);
        for (std::string word; words >> word;) {
            const std::size_t sign = word.find('=');
            use(word.substr(0, sign), sign == std::string::npos ? "" : word.substr(sign + 1));
        }
    }

    [[nodiscard]] std::string setting_names() const {
        std::string names;
        for_each_setting([&](const std::string& name, const std::string&) { names += name + " "; });
        return names;
    }

    void prepare() {
        if (texts_[0].empty()) throw std::runtime_error("no chain is set; name one in the first parameter");
        if (!chain_) {
            const char* name = text(0);
            frameloom_chain* loaded = nullptr;
            check(frameloom_chain_load(&name, 1, nullptr, &loaded));
            chain_.reset(loaded);
            has_noted_ = false;
        }
        names_ = setting_names();
        for_each_setting([&](const std::string& name, const std::string& value) {
            if (value.empty()) throw std::runtime_error("the setting '" + name + "' needs the form NAME=VALUE");
            check(frameloom_chain_set_text(chain_.get(), name.c_str(), value.c_str()));
        });
        has_changed_ = false;
    }

    void run(double time, const std::uint32_t* input, std::uint32_t* output) {
        if (has_changed_) prepare();
        const std::ptrdiff_t row_bytes = std::ptrdiff_t{4} * width_;
        const frameloom_picture picture{.size = sizeof picture,
                                        .layout = "rgba",
                                        .width = width_,
                                        .height = height_,
                                        .planes = {input},
                                        .strides = {row_bytes}};
        const frameloom_frame frame{.size = sizeof frame, .input = &picture, .output = &picture, .time = &time};
        check(frameloom_chain_submit(chain_.get(), &frame));
        frameloom_result* result = nullptr;
        check(frameloom_chain_receive(chain_.get(), &result));
        const auto* row = static_cast<const char*>(result->output->planes[0]);
        for (std::size_t y = 0; y < height_; ++y, row += result->output->strides[0])
            std::memcpy(output + y * width_, row, row_bytes);
        frameloom_result_free(result);
        if (!has_noted_) print_notes();
    }

    void print_notes() {
        has_noted_ = true;
        const char* notes = nullptr;
        check(frameloom_chain_notes(chain_.get(), &notes));
        std::istringstream lines(notes);
        for (std::string line; std::getline(lines, line);) std::fprintf(stderr, "frameloom: note: %s\n", line.c_str());
    }

    unsigned width_;
    unsigned height_;
    frameloom::frei0r::Host host_;
    std::array<std::string, parameters.size()> texts_;
    std::string names_;  // Of the settings that the chain has.
    std::unique_ptr<frameloom_chain, void (*)(frameloom_chain*)> chain_{nullptr, frameloom_chain_free};
    bool has_changed_ = true;
    bool has_failed_ = false;  // Until a parameter changes.
    bool has_noted_ = false;
};

bool is_parameter(int index) {
    return index >= 0 && index < std::ssize(parameters);
}

}  // namespace

int f0r_init() {
    return 1;
}

void f0r_deinit() {}

void f0r_get_plugin_info(f0r_plugin_info_t* info) {
    *info = {
        .name = "Frameloom",
        .author = "The Frameloom authors",
        .plugin_type = F0R_PLUGIN_TYPE_FILTER,
        .color_model = F0R_COLOR_MODEL_RGBA8888,
        .frei0r_version = FREI0R_MAJOR_VERSION,
        .major_version = FRAMELOOM_VERSION / FRAMELOOM_MAKE_VERSION(1, 0, 0),
        .minor_version = FRAMELOOM_VERSION / FRAMELOOM_MAKE_VERSION(0, 1, 0) % 1000,
        .num_params = parameters.size(),
        .explanation = "Runs a chain of shader passes on the GPU",
    };
}

void f0r_get_param_info(f0r_param_info_t* info, int param_index) {
    if (is_parameter(param_index)) *info = parameters[param_index];
}

f0r_instance_t f0r_construct(unsigned width, unsigned height) {
    return new (std::nothrow) Filter(width, height, __builtin_return_address(0));
}

void f0r_destruct(f0r_instance_t instance) {
    delete static_cast<Filter*>(instance);
}

void f0r_set_param_value(f0r_instance_t instance, f0r_param_t param, int param_index) {
    const char* text = *static_cast<f0r_param_string*>(param);
    if (is_parameter(param_index)) static_cast<Filter*>(instance)->set_text(param_index, text != nullptr ? text : "");
}

void f0r_get_param_value(f0r_instance_t instance, f0r_param_t param, int param_index) {
    if (is_parameter(param_index))
        *static_cast<const char**>(param) = static_cast<Filter*>(instance)->text(param_index);
}

void f0r_update(f0r_instance_t instance, double time, const uint32_t* inframe, uint32_t* outframe) {
    static_cast<Filter*>(instance)->update(time, inframe, outframe);
}
