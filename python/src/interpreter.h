// The ways to hand control to Python, or to other threads, that are safe while the interpreter exits.
//
// Before 3.14, CPython ends a daemon thread by unwinding its stack when it next waits for the GIL. That would
// run destructors without the GIL, and then abort the process in nanobind. So the thread sleeps for good
// instead, as it does from 3.14. Any Python code may wait for the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <array>
#include <span>

namespace dyad::python {

namespace nb = nanobind;

// `call` uses only Python's C interface, so it throws no C++ exception.
template <class Call>
void enter_python(Call call) {
  struct SleepIfUnwound {
    bool has_returned = false;
    ~SleepIfUnwound() {
      while (!has_returned) pause();  // NOLINT(bugprone-infinite-loop)
    }
  } guard;
  call();
  guard.has_returned = true;
}

// Whether such a call gives this very object. One that raises does not.
template <class Call>
bool gives(nb::handle wanted, Call call) {
  PyObject* result = nullptr;
  enter_python([&] { result = call(); });
  if (result == nullptr) PyErr_Clear();
  return nb::steal(result).is(wanted);
}

// Use this in place of nanobind's function(arguments...).
template <class... Arguments>
nb::object invoke(nb::handle function, const Arguments&... arguments) {
  PyObject* result = nullptr;
  const auto call = [&](const auto&... objects) {
    const std::array<PyObject*, sizeof...(objects)> all{objects.ptr()...};
    enter_python([&] { result = PyObject_Vectorcall(function.ptr(), all.data(), all.size(), nullptr); });
  };
  call(nb::cast(arguments)...);
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

// Does the same with any number of arguments. The last of them have the names in the tuple, if there is one.
inline nb::object invoke_with(nb::handle function, std::span<PyObject* const> arguments,
                              nb::handle names = {}) {
  const size_t count = arguments.size() - (names.is_valid() ? nb::len(names) : 0);
  PyObject* result = nullptr;
  enter_python([&] { result = PyObject_Vectorcall(function.ptr(), arguments.data(), count, names.ptr()); });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

// Does the same with a tuple of arguments, and a dict of keywords or null.
inline nb::object invoke_with(nb::handle function, nb::handle arguments, nb::handle keywords) {
  PyObject* result = nullptr;
  enter_python([&] { result = PyObject_Call(function.ptr(), arguments.ptr(), keywords.ptr()); });
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

// Gives the name of an attribute, which is never freed. Python's cache of look-ups misses any other string.
inline nb::handle interned(const char* name) {
  PyObject* const text = PyUnicode_InternFromString(name);
  if (text == nullptr) throw nb::python_error();
  return text;
}

// A shorter call keeps the GIL, since another thread that took it could hold it for 5 ms.
constexpr int64_t kElementsOfLongCall = 2048;

// Use this in place of nb::gil_scoped_release.
class ReleasedGil {
 public:
  ReleasedGil() = default;
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() {
    enter_python([this] { PyEval_RestoreThread(thread_); });
  }

 private:
  PyThreadState* thread_ = PyEval_SaveThread();
};

// Throws a Python exception of this type, with a message that Python's str.format fills in.
template <class... Values>
[[noreturn]] void fail(PyObject* type, const char* message, const Values&... values) {
  PyErr_SetObject(type, invoke(nb::str(message).attr("format"), values...).ptr());
  throw nb::python_error();
}

}  // namespace dyad::python
