#include "run/textures.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

namespace frameloom::app {
namespace {

// Containers round their timestamps, most coarsely to a millisecond.
constexpr double timestamp_tolerance = 0.0015;

// Further ahead than this, seeking beats decoding what lies between.
constexpr double seconds_worth_a_seek = 2;

constexpr std::array<std::string_view, 5> reserved_textures{"@input", "@motion", "@depth", "@luma", "@chroma"};

// As the loaders name a shader's image.
std::string texture_name(const std::string& given) {
    const std::string name = given.starts_with('@') ? given : "@" + given;
    return std::ranges::count(reserved_textures, name) > 0 ? name + "_" : name;
}

}  // namespace

TextureFiles::TextureFiles(const std::vector<Assignment>& textures, AVRational frame_rate) {
    for (const auto& [given, file] : textures) {
        const std::string name = texture_name(given);
        if (feeds_.contains(name))
            throw Error(ErrorCode::invalid_argument, fmt::format("--texture gives '{}' twice", given));
        Feed& feed = feeds_[name];
        feed.source = open_source(file, {.frame_rate = frame_rate, .gives_notes = false});
        feed.next = feed.source->read();
        if (!feed.next) throw Error(ErrorCode::io, fmt::format("'{}' has no frame", file));
        feed.origin = feed.next->moment.timestamp;
    }
}

bool TextureFiles::Feed::is_due(const Moment& moment, double seconds) const {
    return static_cast<double>(moment.timestamp - origin) * av_q2d(source->info().time_base) <=
           seconds + timestamp_tolerance;
}

void TextureFiles::Feed::move_to(double seconds) {
    const SourceInfo& info = source->info();
    if (next && !info.is_endless && !info.is_pipe() && is_due(next->moment, seconds - seconds_worth_a_seek)) {
        std::uint64_t last = next->moment.index;
        for (std::optional<Moment> after; (after = source->moment_at(last + 1)) && is_due(*after, seconds);) ++last;
        if (last > next->moment.index) {
            source->skip(last - next->moment.index - 1);
            next = source->read();
        }
    }
    std::optional<TimedPicture> due;
    while (next && (is_due(next->moment, seconds) || (!due && !shown)))
        due = std::exchange(next, info.is_endless ? std::nullopt : source->read());
    if (due) shown = std::make_shared<const Pixels>(video::to_pixels(due->picture));
}

Textures TextureFiles::at(double seconds) {
    Textures textures;
    for (auto& [name, feed] : feeds_) {
        feed.move_to(seconds);
        textures[name] = feed.shown;
    }
    return textures;
}

void check_textures_are_read(const std::vector<Assignment>& textures, const Plan& plan) {
    std::set<std::string_view> read;
    for (const PlannedPass& pass : plan.passes) {
        for (const PlannedInput& input : pass.inputs) {
            const bool is_replaceable = !input.resource || plan.resources[*input.resource].is_texture;
            if (!input.pass && is_replaceable && std::ranges::count(reserved_textures, input.from) == 0)
                read.insert(std::string_view(input.from).substr(1));
        }
    }
    for (const auto& [name, file] : textures) {
        if (read.contains(texture_name(name).substr(1))) continue;
        throw Error(ErrorCode::invalid_argument,
                    fmt::format("--texture supplies '{}', which no pass reads{}", name,
                                did_you_mean(name, std::vector(read.begin(), read.end()))));
    }
}

}  // namespace frameloom::app
