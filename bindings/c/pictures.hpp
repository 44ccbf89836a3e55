#pragma once

#include "frameloom/video/picture.hpp"

#include "boundary.hpp"

namespace frameloom::c {

video::PictureFormat format_of(const frameloom_picture& picture);

// Nothing for null.
std::optional<Encoding> encoding_named(const char* name);

// It points at the caller's pixels.
video::Picture picture_of(const frameloom_picture& picture);

// `description` with the size and the planes of `picture`.
frameloom_picture with_pixels(frameloom_picture description, const video::Picture& picture);

}  // namespace frameloom::c
