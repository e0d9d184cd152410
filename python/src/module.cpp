// The extension module dyad._core. _core.pyi describes it.
#include <dlpack/dlpack.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "numpy_arrays.h"
#include "tensors.h"
#include "view.h"

namespace dyad::python {
namespace {

void translate_error(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const Error& error) {
    PyErr_SetString(exception_for(error), error.what());
  }
}

void connect(const nb::kwargs& functions) {
  package() = {functions["library_of"],    functions["type_code"],
               functions["stream_handle"], functions["asarray"],
               functions["wrap"],          functions["call_on_arrays"],
               functions["lend"],          functions["replace_terms"],
               functions["plan"],          functions["function_of_ufunc"],
               functions["dyad_term"]};
}

void bind_module(nb::module_& module) {
  // Whatever a daemon thread still uses at exit counts as a leak. So leaks are reported in Python's
  // development mode, as unclosed files are.
  nb::set_leak_warnings(nb::cast<bool>(nb::module_::import_("sys").attr("flags").attr("dev_mode")));
  nb::register_exception_translator(translate_error);

  nb::list type_names;
  for (int code = 0; code < kDTypeCount; ++code) type_names.append(name_of(static_cast<DType>(code)));
  module.attr("TYPE_NAMES") = nb::tuple(type_names);
  module.attr("VERSION") = DYAD_VERSION;
  module.attr("DLPACK_CPU") = int{kDLCPU};
  module.attr("DLPACK_CUDA") = int{kDLCUDA};
  module.attr("DLPACK_CUDA_MANAGED") = int{kDLCUDAManaged};
  module.def("connect", connect);
  module.def("connect_numpy", connect_numpy);
  module.def("set_threads", dyad_set_threads);
  module.def("threads", dyad_threads);
  module.def("cpu_target", dyad_cpu_target);
  module.def("describe_gpus", describe_gpus);
  bind_view(module);
  bind_tensors(module);
  bind_functions(module);
  bind_terms(module);
  bind_fused(module);
}

}  // namespace

nb::object make_type(const char* name, size_t size, PyType_Slot* slots, nb::handle base) {
  PyType_Spec spec{name, static_cast<int>(size), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  nb::object type = nb::steal(PyType_FromSpecWithBases(&spec, base.ptr()));
  if (!type.is_valid()) throw nb::python_error();
  return type;
}

void raise_in_python() noexcept {
  try {
    throw;
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const Error& error) {
    PyErr_SetString(exception_for(error), error.what());
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
}

}  // namespace dyad::python

NB_MODULE(_core, module) { dyad::python::bind_module(module); }  // NOLINT: the macro is nanobind's
