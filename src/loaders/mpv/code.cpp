#include "loaders/mpv/code.hpp"

#include <algorithm>
#include <vector>

#include "core/glsl_text.hpp"
#include "loaders/mpv/blocks.hpp"

namespace frameloom::mpv {
namespace {

constexpr std::uint32_t all_channels = 4;

std::string_view leading_word(std::string_view text) {
    return {text.begin(), std::ranges::find_if_not(text, is_name_letter)};
}

// `rest` follows a sample.
std::uint32_t channels_picked(std::string_view rest) {
    if (!rest.starts_with('.')) return all_channels;
    constexpr std::string_view letters = "xyzwrgbastpq";
    std::uint32_t channels = 1;
    for (const char letter : leading_word(rest.substr(1))) {
        channels = std::max<std::uint32_t>(channels, letters.find(letter) % all_channels + 1);
    }
    return channels;
}

// `before` ends with a gather's last argument.
std::uint32_t channels_gathered(std::string_view before) {
    return before.ends_with(",0") || before.ends_with(", 0") ? 1 : all_channels;
}

}  // namespace

Code::Code(std::string_view text) : text_(text), pastes_tokens_(text.find("##") != std::string_view::npos) {
    find_names();
    find_reads();
}

std::uint32_t Code::channels_read(std::string_view texture) const {
    if (pastes_tokens_) return all_channels;
    const auto found = channels_.find(texture);
    return found != channels_.end() ? found->second : 0;
}

void Code::find_names() {
    std::string_view before;
    for (std::size_t at = 0; at < text_.size(); ++at) {
        const std::string_view word = leading_word(text_.substr(at));
        at += word.size();
        if (!is_identifier(word)) continue;
        names_.insert(word);
        if (before == "ifdef" || before == "ifndef" || before == "defined") tested_.insert(word);
        before = word;
    }
}

void Code::find_reads() {
    const auto note = [this](std::string_view word, std::uint32_t tex_channels, std::uint32_t gather_channels) {
        const std::size_t split = std::min(word.rfind('_'), word.size());
        const std::string_view suffix = word.substr(split);
        const bool samples = suffix == "_tex" || suffix == "_texOff";
        if (!samples && suffix != "_gather" && suffix != "_raw") return;
        std::uint32_t& most = channels_[word.substr(0, split)];
        most = std::max(most, samples ? tex_channels : suffix == "_gather" ? gather_channels : all_channels);
    };
    std::vector<std::string_view> calls;  // The word in front of each parenthesis that is open.
    for (std::size_t at = 0; at < text_.size(); ++at) {
        const std::string_view word = leading_word(text_.substr(at));
        at += word.size();
        const std::string_view rest = text_.substr(at);
        if (rest.starts_with('(')) {
            calls.push_back(word);
            continue;
        }
        note(word, all_channels, all_channels);
        if (!rest.starts_with(')') || calls.empty()) continue;
        note(calls.back(), channels_picked(rest.substr(1)), channels_gathered(text_.substr(0, at)));
        calls.pop_back();
    }
    for (const std::string_view unclosed : calls) note(unclosed, all_channels, all_channels);
}

}  // namespace frameloom::mpv
