#pragma once

#include <memory>

#include <lcms2.h>

// Owners of Little CMS's objects.
namespace frameloom::icc {

template <auto Free>
struct Freer {
    void operator()(auto* object) const { Free(object); }
};

using Profile = std::unique_ptr<void, Freer<cmsCloseProfile>>;
using Transform = std::unique_ptr<void, Freer<cmsDeleteTransform>>;
using Curve = std::unique_ptr<cmsToneCurve, Freer<cmsFreeToneCurve>>;
using Text = std::unique_ptr<cmsMLU, Freer<cmsMLUfree>>;

}  // namespace frameloom::icc
