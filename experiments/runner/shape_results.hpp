// What a trial keeps of a shape method: scores, curves and files.
#pragma once

#include "learn/shapes/model.hpp"
#include "protocols/shape_search.hpp"
#include "runner/trials.hpp"

namespace taskdict {

/// The model, and the loss of supervised training.
void record_training(Trial& trial, const TrainedBagModel& trained);

/// Every measure for all queries; the mAP for each transformation and each strength; the curves of
/// Figures 6 and 7; and each query's best matches.
void record_test(Trial& trial, const ShapeSearch& search);

/// Every measure for all queries, from a search of their bits, as the part "hamming".
void record_hamming(Trial& trial, const ShapeSearch& search);

void record_validation(Trial& trial, const ShapeSearch& search);

}  // namespace taskdict
