// Reads and makes NumPy's arrays through its C interface, which takes a third of the time of the buffer
// protocol and numpy.empty. The few parts that this uses are the same in every version of NumPy.
#pragma once

#include "view.h"

namespace dyad::python {

// Gives false, and leaves the view empty, unless the elements have one of NumPy's own types that Dyad has.
bool read_numpy_array(nb::handle array, nb::handle name, std::optional<View>& view);

// Gives nothing for bfloat16. Strides override the order, and must leave no gaps.
nb::object new_numpy_array(DType type, Extents shape, Order order, const int64_t* byte_strides = nullptr);

// Takes an array with no axes.
nb::object numpy_scalar_in(nb::handle array);

// Call this before the others, with the capsule _ARRAY_API and a dtype or None for each of Dyad's types.
void connect_numpy(nb::handle api, const nb::tuple& types);

}  // namespace dyad::python
