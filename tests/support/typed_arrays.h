// Arrays of the C++ interface, on whichever device the test program is for.
#pragma once

#include <dyad/array.h>

#include "support/catch.h"

extern const bool tests_need_a_gpu;

// This is apart from dyad::test, which has a View of its own.
namespace dyad::typed_test {

using test::says;

inline Device device() { return tests_need_a_gpu ? Device::gpu() : Device::cpu(); }

template <class T>
Array<T> array_of(std::initializer_list<T> elements) {
  return Array<T>::of(elements).to(device());
}

template <class T>
bool holds(const View<T>& array, const std::vector<T>& elements) {
  return array.to_vector() == elements;
}

}  // namespace dyad::typed_test
