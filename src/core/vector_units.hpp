// core/vector_units.hpp: lets one binary use the widest vectors of whichever processor runs it.
#pragma once

// Sanitized builds cannot.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#define QUARKLOOM_FOR_EACH_VECTOR_UNIT \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define QUARKLOOM_FOR_EACH_VECTOR_UNIT
#endif
