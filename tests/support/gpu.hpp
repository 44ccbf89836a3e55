#pragma once

#include <gtest/gtest.h>

#include "frameloom/vulkan/device.hpp"

namespace frameloom::test {

// The process's one device, under synchronization validation. FRAMELOOM_TEST_DEVICE picks it, as `--device` does,
// and FRAMELOOM_TEST_POSE gives it a pose.
vulkan::Device& shared_device();
// The same hardware, with every feature that the backend has an access for, as far as it offers them.
vulkan::Device& engine_device();

// Fails on any finding of the validation layer, those of the fixture's own members' destructors included.
class GpuTest : public ::testing::Test {
protected:
    ~GpuTest() override;
};

// For a test that plants a hazard which only the newer layer sees. Under the old one it is skipped, or fails in CI.
class StrictGpuTest : public GpuTest {
protected:
    void SetUp() override;
};

// Takes the layer's findings, and succeeds if one of them is a synchronization hazard.
::testing::AssertionResult hazard_was_reported();

}  // namespace frameloom::test
