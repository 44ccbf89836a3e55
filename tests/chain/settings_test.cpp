#include "chain/settings.hpp"

#include "chain/plans.hpp"
#include "core/text.hpp"

namespace frameloom::test {
namespace {

// Passes "a" and "b", then "extra0" and so on.
Recipe look(std::string name = "look") {
    return {.name = std::move(name),
            .parameters = {{.name = "gain", .value = 1.0, .min = 0, .max = 4},
                           {.name = "tint", .value = {1, 1, 1}},
                           {.name = "invert", .value = false},
                           {.name = "curve", .value = 0, .choices = {"aces", "agx"}},
                           {.name = "extras", .value = 0, .min = 0, .max = 3, .structural = true}},
            .make = [](const ChainInputs&, const Values& structural) {
                Chain chain{.passes = {{.name = "a", .push = {{"axis", 0}, {"light.power", 2.0}}},
                                       {.name = "b", .push = {{"gain", 2.0}, {"axis", 1}}}}};
                for (int i = 0; i < structural.at("extras").numbers[0]; ++i) {
                    chain.passes.push_back({.name = concat("extra", i)});
                }
                return chain;
            }};
}

Plan plan_with(const Values& settings, const Recipe& recipe = look()) {
    return plan_chain(recipe, {.input = {{8, 8}}}, settings);
}

// The value in each pass, with "-" where it has none.
std::string across(const Plan& plan, const std::string& name) {
    std::string text;
    for (const PlannedPass& pass : plan.passes) {
        text += (text.empty() ? "" : " ") + (pass.values.contains(name) ? to_string(pass.values.at(name)) : "-");
    }
    return text;
}

testing::AssertionResult setting_is_refused(const Values& settings, std::initializer_list<std::string_view> words,
                                            const Recipe& recipe = look()) {
    return is_refused([&] { plan_with(settings, recipe); }, ErrorCode::invalid_argument, words);
}

TEST(Settings, ASettingBeatsPushAndPushBeatsTheDefault) {
    EXPECT_EQ(across(plan_with({}), "gain"), "1 2");
    EXPECT_EQ(across(plan_with({{"gain", 3.5}}), "gain"), "3.5 3.5");
    EXPECT_EQ(plan_with({{"gain", 3}}).output().values.at("gain"), Value(3.0));
}

TEST(Settings, APassBeatsItsChainAndTheChainABareName) {
    EXPECT_EQ(across(plan_with({{"a.gain", 0.5}}), "gain"), "0.5 2");
    EXPECT_EQ(across(plan_with({{"a.gain", 0.5}, {"look.gain", 3.0}, {"gain", 4.0}}), "gain"), "0.5 3");
}

TEST(Settings, ANameThatOnlyPushHasCanBeSet) {
    EXPECT_EQ(across(plan_with({{"light.power", 5}}), "light.power"), "5 -");
    EXPECT_EQ(across(plan_with({{"b.axis", 0.5}}), "axis"), "0 0.5");
    EXPECT_EQ(across(plan_with({{"look.axis", 7}}), "axis"), "7 7");
    EXPECT_TRUE(setting_is_refused({{"axis", 7}}, {"ambiguous", "'a.axis'", "'b.axis'"}));
    EXPECT_TRUE(setting_is_refused({{"b.axis", {1, 2}}}, {"'b.axis' takes a number"}));
}

TEST(Settings, AChainAndAPassOfOneNameCanBothBePicked) {
    EXPECT_EQ(across(plan_with({{"a.gain", 3.0}}, look("a")), "gain"), "3 3");
    EXPECT_EQ(across(plan_with({{"a.a.gain", 3.0}}, look("a")), "gain"), "3 2");
}

TEST(Settings, AStructuralOneRemakesTheChainAndIsNotPushed) {
    const Plan plan = plan_with({{"extras", 2}});
    EXPECT_EQ(names_in(plan), (Names{"a", "b", "extra0", "extra1"}));
    EXPECT_EQ(across(plan, "extras"), "- - - -");
}

TEST(Settings, WrongTypesAndRangesAreRefused) {
    EXPECT_TRUE(setting_is_refused({{"gain", 4.5}}, {"'gain'", "from 0 to 4", "4.5"}));
    EXPECT_TRUE(setting_is_refused({{"b.gain", -1}}, {"'b.gain'", "out of range"}));
    EXPECT_TRUE(setting_is_refused({{"gain", true}}, {"a number"}));
    EXPECT_TRUE(setting_is_refused({{"tint", 1.0}}, {"3 numbers"}));
    EXPECT_TRUE(setting_is_refused({{"tint", {1, 1e300, 1}}}, {"out of range"}));
    EXPECT_TRUE(setting_is_refused({{"invert", 2}}, {"true or false"}));
    EXPECT_TRUE(setting_is_refused({{"curve", 2}}, {"aces, agx"}));
    EXPECT_TRUE(setting_is_refused({{"extras", 1.5}}, {"whole number"}));
}

TEST(Settings, AnUnknownNameGetsTheNearestOrTheList) {
    EXPECT_TRUE(setting_is_refused({{"gian", 1}}, {"'gian'", "mean 'gain'"}));
    EXPECT_TRUE(setting_is_refused({{"lok.gain", 1}}, {"mean 'look.gain'"}));
    EXPECT_TRUE(setting_is_refused({{"b.axes", 1}}, {"mean 'b.axis'"}));
    EXPECT_TRUE(setting_is_refused({{"zzzzzz", 1}}, {"curve, extras, gain, invert, tint"}));
}

TEST(Settings, EachChainOfASequenceHasItsOwn) {
    const Recipe both = sequence({look("warm"), look("cool")});
    EXPECT_EQ(across(plan_with({{"cool.gain", 3.0}}, both), "gain"), "1 2 3 3");
    EXPECT_EQ(across(plan_with({{"warm.a.gain", 3.0}}, both), "gain"), "3 2 1 2");
    EXPECT_EQ(names_in(plan_with({{"warm.extras", 1}}, both)),
              (Names{"warm.a", "warm.b", "warm.extra0", "cool.a", "cool.b"}));
    EXPECT_TRUE(setting_is_refused({{"gain", 3.0}}, {"ambiguous", "'warm.gain'", "'cool.gain'"}, both));
    EXPECT_TRUE(setting_is_refused({{"a.gain", 3.0}}, {"ambiguous", "'warm.a.gain'", "'cool.a.gain'"}, both));
}

TEST(Settings, TheSameChainTwiceIsNumbered) {
    const Recipe twice = sequence({look(), look()});
    EXPECT_EQ(across(plan_with({{"look-2.gain", 3.0}}, twice), "gain"), "1 2 3 3");
    EXPECT_TRUE(setting_is_refused({{"look.gain", 3.0}}, {"'look-1.gain'", "'look-2.gain'"}, twice));
}

TEST(Settings, AValueInBracesKeepsItsType) {
    EXPECT_EQ(Value{3}.type, ValueType::integer);
    EXPECT_EQ(Value{true}.type, ValueType::boolean);
    EXPECT_EQ(Value{3.0}.type, ValueType::real);
    EXPECT_EQ((Value{1, 2}), Value(ValueType::real, {1, 2}));
}

TEST(Settings, AParameterDoesNotHideAnotherChainsPushValue) {
    Recipe other = fixed_recipe({{.name = "c", .push = {{"gain", 0.25}}}});
    other.name = "other";
    const Recipe both = sequence({look(), other});
    EXPECT_TRUE(setting_is_refused({{"gain", 3.0}}, {"'look.gain'", "'other.c.gain'"}, both));
    EXPECT_EQ(across(plan_with({{"look.gain", 3.0}}, both), "gain"), "3 3 0.25");
    EXPECT_EQ(across(plan_with({{"c.gain", 3.0}}, both), "gain"), "1 2 3");
}

TEST(Settings, NamelessGlueNeitherTakesParametersNorChangesTheirNames) {
    const Recipe wrapped = sequence({fixed_recipe({{.name = "in"}}), look()});
    EXPECT_EQ(across(plan_with({{"look.gain", 3.0}}, wrapped), "gain"), "- 3 3");
    EXPECT_EQ(qualified_name(*find_parameter(wrapped, "gain")), "gain");
}

TEST(Settings, AFailedUpdateLeavesThePlanAsItWas) {
    Plan plan = plan_with({{"gain", 3.0}});
    EXPECT_THROW(update_values(plan, look(), {{"gain", 4.0}, {"unknown", 1}}), Error);
    EXPECT_EQ(across(plan, "gain"), "3 3");
    update_values(plan, look(), {});
    EXPECT_EQ(across(plan, "gain"), "1 2");
}

TEST(Settings, TextIsReadAsNumbersBooleansOrChoices) {
    EXPECT_EQ(parse_setting(look(), "tint", "1, 0.5,+2e1"), (Value{1, 0.5, 20}));
    EXPECT_EQ(parse_setting(look(), "extras", "-3"), Value(-3));
    EXPECT_EQ(parse_setting(look(), "invert", "true"), Value(true));
    EXPECT_EQ(parse_setting(look(), "curve", "agx"), Value(1));
    EXPECT_EQ(parse_setting(look(), "b.curve", "agx"), Value(1));
    for (const char* text : {"", "1,", "1;2", "one", "nan", "1e999", "true,1", "0x10"}) {
        EXPECT_TRUE(
            is_refused([&] { (void)parse_setting(look(), "gain", text); }, ErrorCode::invalid_argument, {"'gain'"}))
            << text;
    }
}

TEST(Settings, ValuesPrintAsTheyAreTyped) {
    EXPECT_EQ(to_string(Value{1, 0.1, -2.5}), "1,0.1,-2.5");
    EXPECT_EQ(to_string(Value(0.9F)), "0.9");
    EXPECT_EQ(to_string(Value(100'000'000)), "100000000");
    EXPECT_EQ(to_string(Value(false)), "false");
}

TEST(Settings, TheNumbersOfAllPassesHaveALimit) {
    Recipe recipe = look();
    recipe.parameters.push_back(
        {.name = "table", .value = {ValueType::real, std::vector<double>(max_chain_numbers / 2)}});
    EXPECT_TRUE(is_refused([&] { plan_with({}, recipe); }, ErrorCode::limit_exceeded, {"pass 'b'", "1000000"}));
}

}  // namespace
}  // namespace frameloom::test
