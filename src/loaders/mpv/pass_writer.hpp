#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frameloom/chain/spec.hpp"

#include "loaders/mpv/image.hpp"
#include "loaders/mpv/shader_file.hpp"
#include "loaders/mpv/storage.hpp"

namespace frameloom::mpv {

std::string glsl_vec2(Pair pair);

// Turns a `hook()` function into an ordinary pass, by writing the GLSL that mpv would put around it.
// Sizes go in as constants, which lets the compiler fold every `_texOff` to the UV plus a constant.
class PassWriter {
public:
    PassWriter(Extent extent, std::uint32_t components, std::optional<Compute> compute = {});

    // Defines NAME_tex and its kin. One that the code only measures is not `sampled`, and the pass does not read it.
    void bind(std::string_view name, const Image& image, const Mapping& mapping = {}, bool sampled = true);

    void bind_storage(StorageDeclaration declaration, const std::string& resource);

    void declare(std::string_view glsl) { declarations_ += glsl; }
    // A member of the pass's block of live values, as in "float gain".
    void add_value(std::string member) { values_.push_back(std::move(member)); }
    void add_value(std::string member, BoundValue meaning) {
        add_value(std::move(member));
        bound_.push_back(std::move(meaning));
    }

    // Gives such a member a value in the place of its parameter's default.
    void push(const std::string& name, Value value) { pushed_[name] = std::move(value); }

    // `place` is where the code begins.
    void set_code(std::string_view code, const Place& place, std::shared_ptr<const FileReader> read_include = nullptr);

    // Gives the target at least this many channels. Returns whether its format changes.
    bool widen(std::uint32_t components);

    // Makes the pass write this GLSL expression as its alpha, whatever `hook()` returns.
    [[nodiscard]] bool can_set_alpha() const { return !compute_ && components_ > 2; }
    void set_alpha(std::string expression) { alpha_ = std::move(expression); }

    // Sets the program, the target and the inputs.
    void write(PassSpec& spec) const;

private:
    const std::string& sampler_for(std::string_view name, const Image& image);
    [[nodiscard]] std::string stage_interface() const;
    [[nodiscard]] std::string resources() const;
    [[nodiscard]] std::string main_function() const;

    Extent extent_;
    std::uint32_t components_;
    std::optional<Compute> compute_;
    std::optional<PassInput> source_;
    std::vector<PassInput> inputs_;
    std::vector<std::pair<StorageDeclaration, std::string>> storage_;  // Each with its resource.
    std::vector<std::string> volume_samplers_;
    std::vector<std::string> values_;
    std::vector<BoundValue> bound_;
    Values pushed_;
    std::string declarations_;
    std::string code_;
    Place place_;
    std::shared_ptr<const FileReader> read_include_;
    std::string alpha_;
};

}  // namespace frameloom::mpv
