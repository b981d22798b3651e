// inputs/conventions.hpp: tests that a configuration's perambulators and elementals belong
// together.
#pragma once
#include <map>

#include "inputs/elemental_file.hpp"
#include "inputs/perambulator_file.hpp"

namespace quarkloom::inputs {
/// Looks at one time step either way from each open source time, with the first few vectors and
/// whatever local elementals the files hold, needed or not. Throws InputError on clear evidence of
/// a misfit; data that are missing, random or too few give none. Also tells the elementals if the
/// field is not free.
void compare_files(physics::Geometry const& geometry, std::map<int, PerambulatorFile> const& quarks,
                   std::map<bool, ElementalFile>& elementals);
}  // namespace quarkloom::inputs
