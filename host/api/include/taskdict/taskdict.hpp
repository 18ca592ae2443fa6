// The whole library. Include this header, and no other.
#pragma once

#include "taskdict/attributes.hpp"
#include "taskdict/classifier.hpp"
#include "taskdict/coding.hpp"
#include "taskdict/experiment.hpp"
#include "taskdict/retrieval.hpp"
#include "taskdict/search.hpp"
#include "taskdict/shapes.hpp"

// The inner namespace keeps the public names apart from those of the library's own code.
namespace taskdict {
using namespace v1;
}
