#pragma once

#include "recording/case_log.h"
#include "workflow/cases/case.h"

/// One run of a case that is a part of a process is a warm-up, and then one timed batch of iterations.
namespace cppbench::workflow {

/// How long a batch should last, if so many cases are to be measured in that time.
double wanted_batch_ns(double max_time_s, std::size_t cases);

format::cases::Order calibration_order(const format::cases::Order& earlier, double wanted_ns);

/// Ranks make only the iterations that they are told to, so their calibration takes several runs. Returns
/// whether the case needs another, and has the orders for it.
bool orders_longer_trial(Case& calibrated, const BySide<recording::LoggedCase>& calibrations);

/// Sets the orders and costs of the case's sides from their calibrations, and warns of a loop with no work.
void size_batches(Case& sized, const BySide<recording::LoggedCase>& calibrations, double wanted_ns);

}  // namespace cppbench::workflow
