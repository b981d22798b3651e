// physics/vouched.hpp: what a deck declares to be right in its inputs, though it looks like a
// fault.
#pragma once

namespace quarkloom::physics {
/// No result depends on these, so they are no part of the identity of finished work.
struct Vouched {
  bool zeros = false;        // zeros and repeated values are data, not gaps
  bool conventions = false;  // the files belong together, whatever one time step says
};
}  // namespace quarkloom::physics
