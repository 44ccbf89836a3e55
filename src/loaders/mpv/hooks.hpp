#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "loaders/mpv/globals.hpp"
#include "loaders/mpv/pass_list.hpp"
#include "loaders/mpv/shader_file.hpp"

namespace frameloom::mpv {

// Adds the files' passes to a list, a hook point at a time, and keeps track of what each name stands for.
class Hooks {
public:
    // It borrows all three. The caller updates `globals` as the picture moves on.
    Hooks(const ShaderFiles& files, const Globals& globals, PassList& passes);

    // Adds the passes that hook `point`, and returns what they leave of `image`.
    Image fire(std::string_view point, Image image);

    // Whether a pass hooks, binds or measures `point`.
    [[nodiscard]] bool wants(std::string_view point) const;

    // Lists as skipped the passes whose hook points never fired.
    void report_unfired();

private:
    // A pass at one of its hook points.
    struct Call {
        const ShaderFile& file;
        const Pass& pass;
        std::string_view point;
        const Image& hooked;
    };

    [[nodiscard]] const Image* find(const Call& call, std::string_view name) const;
    [[nodiscard]] std::optional<Pair> find_size(const Call& call, std::string_view name) const;
    [[nodiscard]] float evaluate(const Call& call, const Expression& expression) const;
    [[nodiscard]] std::optional<Skip> why_skipped(const Call& call) const;
    [[nodiscard]] Skip explain_condition(const Call& call) const;
    [[nodiscard]] Pair misalignment(const Call& call) const;
    [[nodiscard]] Image target_of(const Call& call) const;
    void bind_textures(PassWriter& writer, const Call& call) const;
    // Runs or skips the pass, and returns what it leaves of the hooked image.
    Image apply(const Call& call);
    Image run(const Call& call);

    const ShaderFiles& files_;
    const Globals& globals_;
    PassList& passes_;
    std::set<std::string_view> fired_;
    std::size_t runs_ = 0;
    std::map<std::string_view, Image> latest_;  // The hook points so far, and what any file saved last.
    // What each file saved itself. A name is empty if the pass that would have saved it was skipped.
    std::map<std::pair<const ShaderFile*, std::string_view>, std::optional<Image>> own_;
};

}  // namespace frameloom::mpv
