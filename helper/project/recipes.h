#pragma once

#include "project/variant_tree.h"

/// Decides what each side is configured with.
namespace cppbench::project {

/// The candidate is what the user's build makes, so it gets the user's whole cache. `users_manifest` is empty
/// for a project without our module.
void prepare_candidate(VariantTree& tree, const Wiring& wiring, const Manifest& users_manifest);

/// A baseline is what a fresh configure of its revision makes with the options that the user chose. It gets
/// no default of the candidate's, and only those downloads that it declares alike.
void prepare_baseline(VariantTree& tree, const Wiring& wiring, const Manifest& candidates_manifest);

}  // namespace cppbench::project
