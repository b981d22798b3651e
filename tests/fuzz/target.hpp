// fuzz/target.hpp: what libFuzzer calls. A parser may refuse its input with an InputError; any
// other exception, a sanitizer's report or a hang is a finding.
#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "core/error.hpp"
#include "support/temporary_folder.hpp"

namespace quarkloom::fuzz {
/// Each target defines this.
void parse(std::string_view text);

/// For a parser that reads from disk.
inline std::filesystem::path file_with(std::string_view text) {
  static support::TemporaryFolder const folder;
  support::write_text(folder / "input", text);
  return folder / "input";
}
}  // namespace quarkloom::fuzz

// Each program has one source, and libFuzzer fixes the name.
// NOLINTNEXTLINE(misc-definitions-in-headers, readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) try {
  quarkloom::fuzz::parse({reinterpret_cast<char const*>(data), size});
  return 0;
} catch (quarkloom::InputError const&) {
  return 0;
}
