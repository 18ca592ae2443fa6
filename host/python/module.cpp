// taskdict/_core.pyi declares what this module holds.
#include <chrono>
#include <cstring>

#include "casters.hpp"

namespace taskdict::python {
namespace {

namespace py = pybind11;
using Unlocked = py::call_guard<py::gil_scoped_release>;

// A message may quote a file's name or contents, which need not be UTF-8.
py::str readable(const char* text) {
  const auto size = static_cast<Py_ssize_t>(std::strlen(text));
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(text, size, "backslashreplace"));
}

// Runs Python's signal handlers now and then. The exception of one stays set, and so is raised when
// the call has unwound.
std::function<bool()> signal_check() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds interval(50);
  return [due = Clock::now() + interval, interval]() mutable {
    if (Clock::now() < due) return false;
    const py::gil_scoped_acquire lock;
    due = Clock::now() + interval;
    return PyErr_CheckSignals() != 0;
  };
}

// Python holds the context, and so the callables, until the call has returned.
Context make_context(Device device, int threads, const std::filesystem::path& cache,
                     const py::object& warn, const py::object& progress, bool checks_signals) {
  Context context = {device, threads, cache};
  context.warn = [warn](const std::string& message) {
    const py::gil_scoped_acquire lock;
    warn(readable(message.c_str()));
  };
  if (!progress.is_none()) {
    context.progress = [progress](const std::string& stage, Index done, Index total) {
      const py::gil_scoped_acquire lock;
      progress(readable(stage.c_str()), done, total);
    };
    context.note = [progress](const std::string& line) {
      const py::gil_scoped_acquire lock;
      progress.attr("note")(readable(line.c_str()));
    };
  }
  if (checks_signals) context.should_stop = signal_check();
  return context;
}

void bind_errors(py::module_& module) {
  static PyObject* const input_error = PyErr_NewExceptionWithDoc(
      "taskdict.InputError", "A file, an argument or a config key is wrong.", PyExc_ValueError,
      nullptr);
  module.attr("InputError") = py::handle(input_error);
  py::register_local_exception_translator([](std::exception_ptr failure) {
    try {
      std::rethrow_exception(std::move(failure));
    } catch (const InputError& error) {
      if (PyErr_Occurred() == nullptr) PyErr_SetObject(input_error, readable(error.what()).ptr());
    } catch (const Interrupted&) {
      if (PyErr_Occurred() == nullptr) PyErr_SetNone(PyExc_KeyboardInterrupt);
    }
  });
}

template <class Derived>
auto bind_model(py::module_& module, const char* name) {
  return py::class_<Derived, Model>(module, name)
      .def_static("fit", &Derived::fit, Unlocked())
      .def_static("load", &Derived::load, Unlocked())
      .def("encode", &Derived::encode, Unlocked())
      .def(py::init(&Derived::from_bytes))
      // Unlike py::pickle, this serves every protocol.
      .def("__reduce__", [](const Derived& model) {
        return py::make_tuple(py::type::of<Derived>(), py::make_tuple(py::bytes(model.to_bytes())));
      });
}

void bind_models(py::module_& module) {
  py::class_<Model>(module, "Model")
      .def("save", &Model::save, Unlocked())
      .def("dictionary", &Model::dictionary)
      .def("dimension", &Model::dimension)
      .def("settings", &Model::settings);
  bind_model<ShapeModel>(module, "ShapeModel")
      .def("length", &ShapeModel::length)
      .def("distance", &ShapeModel::distance)
      .def("encode_bits", &ShapeModel::encode_bits, Unlocked());
  bind_model<AttributeModel>(module, "AttributeModel")
      .def("predict", &AttributeModel::predict, Unlocked())
      .def("probabilities", &AttributeModel::probabilities, Unlocked())
      .def("outcomes", &AttributeModel::outcomes)
      .def_static("fit_encode", &AttributeModel::fit_encode, Unlocked())
      .def("columns", &AttributeModel::columns)
      .def("label_type", &AttributeModel::label_type)
      .def("with_label_type", &AttributeModel::with_label_type);
  bind_model<TaskDrivenModel>(module, "TaskDrivenModel")
      .def("predict", &TaskDrivenModel::predict, Unlocked())
      .def("probabilities", &TaskDrivenModel::probabilities, Unlocked())
      .def("shares", &TaskDrivenModel::shares, Unlocked())
      .def("outcomes", &TaskDrivenModel::outcomes)
      .def("columns", &TaskDrivenModel::columns)
      .def("label_type", &TaskDrivenModel::label_type)
      .def("with_label_type", &TaskDrivenModel::with_label_type);
  bind_model<SparseCoder>(module, "SparseCoder")
      .def("encode_sparse", &SparseCoder::encode_sparse, Unlocked())
      .def_static("from_dictionary", &SparseCoder::from_dictionary, Unlocked());
}

template <class Items>
void bind_index_calls(py::class_<SearchIndex>& index) {
  index
      .def_static(
          "build",
          [](const Model* model, const Items& items, const Labels& names, const Labels& labels,
             bool keeps_vectors, const Context& context) {
            const Samples samples = {items, names, labels};
            return model == nullptr ? SearchIndex::build(samples, context)
                                    : SearchIndex::build(*model, samples, keeps_vectors, context);
          },
          Unlocked())
      .def(
          "extended",
          [](const SearchIndex& self, const Items& items, const Labels& names, const Labels& labels,
             bool replaces, const Context& context) {
            return self.with({items, names, labels}, replaces, context);
          },
          Unlocked())
      .def(
          "query",
          [](const SearchIndex& self, const Items& items, const SearchOptions& options,
             const Context& context) { return self.query({items}, options, context); },
          Unlocked());
}

void bind_index(py::module_& module) {
  py::class_<SearchIndex> index(module, "SearchIndex");
  index.def_static("load", &SearchIndex::load, Unlocked())
      .def("save", &SearchIndex::save, Unlocked())
      .def("duplicates", &SearchIndex::duplicates, Unlocked())
      .def("size", &SearchIndex::size)
      .def("names", &SearchIndex::names)
      .def("labels", &SearchIndex::labels);
  bind_index_calls<Features>(index);
  bind_index_calls<std::vector<Shape>>(index);
}

bool forward_capsules(Capsule signals, Capsule dictionary, Capsule codes, const Penalty& penalty,
                      std::uintptr_t stream, const Context& context) {
  return layer_forward(signals.tensor, dictionary.tensor, penalty, codes.tensor, stream, context);
}

bool backward_capsules(Capsule signals, Capsule dictionary, Capsule codes, Capsule gradient,
                       Capsule in_signals, Capsule in_dictionary, double lambda2,
                       std::uintptr_t stream, const Context& context) {
  return layer_backward(signals.tensor, dictionary.tensor, lambda2, codes.tensor, gradient.tensor,
                        in_signals.tensor, in_dictionary.tensor, stream, context);
}

template <class T>
using Coding = Matrix<T> (*)(MatrixView<T>, MatrixView<T>, const Penalty&, const Context&);

void bind_functions(py::module_& module) {
  using Vectors = MatrixView<double>;
  module.def("version", &version)
      .def("list_shapes", &list_shapes, Unlocked())
      .def("read_mesh", &read_mesh, Unlocked())
      .def("describe", &describe, Unlocked())
      .def("perturb", &perturb, Unlocked())
      .def("run_experiment", &run_experiment, Unlocked())
      .def("exact_codes", Coding<float>(&exact_codes), Unlocked())
      .def("exact_codes", Coding<double>(&exact_codes), Unlocked())
      .def("exact_sparse_codes", &exact_sparse_codes, Unlocked())
      .def("code_gradients", &code_gradients, Unlocked())
      .def("layer_forward", &forward_capsules, Unlocked())
      .def("layer_backward", &backward_capsules, Unlocked())
      .def("score_all",
           py::overload_cast<Vectors, const Targets&, Metric, const Context&, const Settings&>(
               &retrieval_scores),
           Unlocked())
      .def("score_queries",
           py::overload_cast<Vectors, const Targets&, Vectors, const Targets&, Metric,
                             const Context&, const Settings&>(&retrieval_scores),
           Unlocked());
}

void bind(py::module_& module) {
  py::class_<Buffer>(module, "Buffer", py::buffer_protocol()).def_buffer(&Buffer::info);
  py::enum_<Device>(module, "Device")
      .value("auto", Device::automatic)
      .value("cpu", Device::cpu)
      .value("cuda", Device::cuda);
  py::enum_<Metric>(module, "Metric")
      .value("l1", Metric::l1)
      .value("l2", Metric::l2)
      .value("chi2", Metric::chi2)
      .value("hamming", Metric::hamming);
  py::class_<Context>(module, "Context").def(py::init(&make_context));
  bind_errors(module);
  bind_models(module);
  bind_index(module);
  bind_functions(module);
}

}  // namespace
}  // namespace taskdict::python

PYBIND11_MODULE(_core, module) {
  taskdict::python::bind(module);
}
