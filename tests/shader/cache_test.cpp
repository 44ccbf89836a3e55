#include "shader/compile/cache.hpp"

#include <thread>

#include "core/text.hpp"
#include "shader/helpers.hpp"
#include "shader/lower/lower.hpp"

namespace frameloom::shader {
namespace {

class DiskCache : public FolderTest {
protected:
    [[nodiscard]] std::vector<std::filesystem::path> entries() const {
        return {std::filesystem::directory_iterator(place), std::filesystem::directory_iterator()};
    }

    const std::filesystem::path place = folder / "cache";
};

TEST_F(DiskCache, KeepsBytesBetweenInstances) {
    const std::string bytes("a\0b\n", 4);
    Cache(place).store("key", bytes);
    EXPECT_EQ(Cache(place).load("key"), bytes);
    EXPECT_EQ(Cache(place).load("other key"), std::nullopt);
    EXPECT_NE(digest({"ab", "c"}), digest({"a", "bc"}));
}

TEST_F(DiskCache, ADamagedEntryIsAMissAndIsRebuilt) {
    const Cache cache(place);
    const std::string text = fragment_text("color = vec4(uv, 0, 1);");
    const Shader good = compile_glsl({.text = text}, cache);
    const std::filesystem::path entry = entries().at(0);
    const auto size = std::filesystem::file_size(entry);
    for (const auto length : {size - 4, std::uintmax_t{3}, size + 4}) {
        std::filesystem::resize_file(entry, length);
        EXPECT_EQ(compile_glsl({.text = text}, cache).spirv, good.spirv);
        EXPECT_EQ(std::filesystem::file_size(entry), size);
    }
    std::fstream(entry, std::ios::in | std::ios::out | std::ios::binary).seekp(200) << "rot";
    EXPECT_EQ(compile_glsl({.text = text}, cache).spirv, good.spirv);
}

TEST_F(DiskCache, AFolderThatCannotBeMadeIsNoError) {
    const Cache cache(write("file", "") / "cache");
    cache.store("key", "bytes");
    EXPECT_EQ(cache.load("key"), std::nullopt);
}

TEST_F(DiskCache, StaysWithinItsBoundAndKeepsWhatIsInUse) {
    const auto other = write("cache/notes.txt", "not ours");
    const Cache cache(place, 20'000);
    cache.store("in use", "bytes");
    for (int number = 0; number < 100; ++number) {
        cache.store(concat(number), std::string(1000, 'x'));
        ASSERT_TRUE(cache.load("in use"));
        std::uintmax_t total = 0;
        for (const auto& entry : entries()) total += std::filesystem::file_size(entry);
        ASSERT_LE(total, 20'000U);
    }
    EXPECT_FALSE(cache.load("0"));
    EXPECT_TRUE(std::filesystem::exists(other));
}

// Instances share nothing but the folder, just as processes do.
TEST_F(DiskCache, WritersOfOneKeyNeverMixTheirBytes) {
    Cache(place).store("key", std::string(50'000, 'a'));
    const auto hammer = [&](char letter) {
        const Cache cache(place);
        for (int round = 0; round < 100; ++round) {
            cache.store("key", std::string(50'000, letter));
            const std::string bytes = cache.load("key").value_or("?");
            ASSERT_EQ(bytes, std::string(50'000, bytes[0]));
        }
    };
    std::thread other(hammer, 'a');
    hammer('b');
    other.join();
    EXPECT_EQ(entries().size(), 1U);
}

TEST_F(DiskCache, AWarmStartWritesNothingAndAnEditedIncludeIsSeen) {
    const Cache cache(place);
    write("value.glsl", "const float x = 0.25;");
    const auto file = write("main.frag", fragment_text("color = vec4(x);", "#include \"value.glsl\""));
    const auto build = [&](const Cache& with) {
        const Shader shader = compile_file(file, with);
        EXPECT_EQ(shader.files.size(), 1U);
        return lower({.passes = {{.fragment = &shader, .reads = {{}}}}}, with).spirv;
    };
    const Spirv cold = build(cache);
    ASSERT_EQ(entries().size(), 2U);

    // Storing again would put a new file in the entry's place and so undo the link.
    for (const auto& entry : entries()) std::filesystem::create_hard_link(entry, folder / entry.filename());
    EXPECT_EQ(build(cache), cold);
    for (const auto& entry : entries()) EXPECT_EQ(std::filesystem::hard_link_count(entry), 2U);

    write("value.glsl", "const float x = 0.75;");
    EXPECT_NE(build(cache), cold);
    EXPECT_EQ(build(cache), build(Cache()));
    std::filesystem::remove(folder / "value.glsl");
    EXPECT_TRUE(fails_with([&] { build(cache); }, "value.glsl"));
}

}  // namespace
}  // namespace frameloom::shader
