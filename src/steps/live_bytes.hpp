#pragma once

#include <span>
#include <vector>

#include "steps/compiled_pass.hpp"

namespace frameloom::steps {

// Keeps passes that share a dispatch from raising the plan's peak of live bytes.
class LiveBytes {
public:
    // It borrows both.
    LiveBytes(const Plan& plan, std::span<const CompiledPass> passes);

    // Whether a dispatch of `count` passes must store the target of the one at `index`.
    [[nodiscard]] bool is_stored(std::size_t index, std::size_t first, std::size_t count) const {
        return passes_[index].life.last_reader >= static_cast<int>(first + count);
    }

    [[nodiscard]] bool can_share_dispatch(std::size_t first, std::size_t count) const;

private:
    const Plan& plan_;
    std::span<const CompiledPass> passes_;
    std::vector<std::uint64_t> alive_before_;  // By pass: what is alive when it starts, its own target left out.
};

}  // namespace frameloom::steps
