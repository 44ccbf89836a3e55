#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>
#include <vector>

namespace frameloom::detail {

// The storage of one frame. A reset keeps the chunks, so a frame like the last allocates nothing.
class Arena {
public:
    Arena() = default;
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena() { reset(); }

    void* allocate(std::size_t size, std::size_t alignment) {
        // `next_` is kept a multiple of a word, which is all that most objects ask for.
        constexpr std::size_t word = alignof(std::uint64_t);
        size = (size + word - 1) & ~(word - 1);
        const std::uintptr_t start = alignment <= word ? next_ : (next_ + alignment - 1) & ~(alignment - 1);
        if (start + size > end_) [[unlikely]] {
            return allocate_in_next_chunk(size, alignment);
        }
        next_ = start + size;
        return reinterpret_cast<void*>(start);
    }

    // The object lives until the next reset.
    template <class T, class... Arguments>
    T* make(Arguments&&... arguments) {
        void* storage = allocate(sizeof(T), alignof(T));
        if constexpr (std::is_trivially_destructible_v<T>) {
            return new (storage) T(std::forward<Arguments>(arguments)...);
        } else {
            void* note = allocate(sizeof(Destructor), alignof(Destructor));
            T* object = new (storage) T(std::forward<Arguments>(arguments)...);
            destructors_ = new (note) Destructor{[](void* dead) { static_cast<T*>(dead)->~T(); }, object, destructors_};
            return object;
        }
    }

    void reset() noexcept;

private:
    struct Destructor {
        void (*run)(void*);
        void* object;
        Destructor* next;
    };

    void* allocate_in_next_chunk(std::size_t size, std::size_t alignment);

    std::uintptr_t next_ = 0;
    std::uintptr_t end_ = 0;
    Destructor* destructors_ = nullptr;
    std::vector<std::vector<std::byte>> chunks_;
    std::size_t chunks_used_ = 0;
};

}  // namespace frameloom::detail
