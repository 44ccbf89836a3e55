#pragma once

#include <cstdint>
#include <string_view>

namespace frameloom::detail {

template <class R>
concept HasSharedTypeName = requires { std::string_view(R::shared_type_name); };

// FNV-1a of the name, or 0 for a type without one. The compiler's own name for a type would not do: two plugins may
// each have a `Texture` of their own.
template <class R>
consteval std::uint64_t shared_type_hash() {
    if constexpr (HasSharedTypeName<R>) {
        std::uint64_t hash = 0xCBF2'9CE4'8422'2325;
        for (const char letter : std::string_view(R::shared_type_name)) {
            hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0000'01B3;
        }
        return hash;
    }
    return 0;
}

// Its address tells one type from another within a binary, and its value does across binaries, since a DLL or a
// library with hidden visibility has tags of its own. It is not constant, so that no linker merges two.
template <class R>
inline std::uint64_t type_tag = shared_type_hash<R>();

template <class R>
[[nodiscard]] bool is_tag_of(const void* tag) {
    if constexpr (HasSharedTypeName<R>) {
        return tag != nullptr && *static_cast<const std::uint64_t*>(tag) == shared_type_hash<R>();
    } else {
        return tag == &type_tag<R>;
    }
}

}  // namespace frameloom::detail
