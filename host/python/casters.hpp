// Matrices cross by the buffer protocol, so one binary serves every version of NumPy. The Python
// side hands over row-major arrays of the right type. Plain structs cross as tuples.
#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <taskdict/taskdict.hpp>

namespace taskdict::python {

/// The memory behind an array that the library has returned.
struct Buffer {
  std::shared_ptr<void> owner;
  void* data;
  std::string format;
  Index item_size;
  Index rows;
  Index cols;

  pybind11::buffer_info info() const {
    return {data, item_size, format, 2, {rows, cols}, {cols * item_size, item_size}};
  }
};

/// The tensor of a DLPack capsule. That is left unconsumed, and so still releases it.
struct Capsule {
  Tensor tensor = nullptr;
};

inline auto fields(Mesh& mesh) {
  return std::tie(mesh.vertices, mesh.triangles);
}
inline auto fields(Description& description) {
  return std::tie(description.descriptors, description.areas, description.eigenvalues,
                  description.settings);
}
inline auto fields(LabelledShapes& listing) {
  return std::tie(listing.shapes, listing.labels);
}
inline auto fields(Config& config) {
  return std::tie(config.base, config.settings);
}
inline auto fields(Penalty& penalty) {
  return std::tie(penalty.lambda1, penalty.lambda2, penalty.nonnegative);
}
inline auto fields(Gradients& gradients) {
  return std::tie(gradients.signals, gradients.dictionary);
}
inline auto fields(RetrievalScores& scores) {
  return std::tie(scores.nn, scores.first_tier, scores.second_tier, scores.e_measure, scores.dcg,
                  scores.map, scores.queries);
}

inline auto fields(SearchOptions& options) {
  return std::tie(options.matches, options.metric, options.rerank);
}
inline auto fields(Matches& matches) {
  return std::tie(matches.queries, matches.ids, matches.distances);
}
inline auto fields(ResultOptions& options) {
  return std::tie(options.folder, options.overwrite, options.resume, options.skip_bad);
}
inline auto fields(ResultRow& row) {
  return std::tie(row.method, row.setting, row.metric, row.values);
}
inline auto fields(Results& results) {
  return std::tie(results.folder, results.rows, results.text);
}

template <class T>
concept Record = requires(T& record) { python::fields(record); };

}  // namespace taskdict::python

namespace pybind11::detail {

template <class T>
struct type_caster<taskdict::MatrixView<T>> {
  PYBIND11_TYPE_CASTER(taskdict::MatrixView<T>, const_name("ndarray"));

  bool load(handle source, bool /*convert*/) {
    if (PyObject_CheckBuffer(source.ptr()) == 0) return false;
    held_ = reinterpret_borrow<buffer>(source).request();
    if (held_.ndim != 2 || !compare_buffer_info<T>::compare(held_) ||
        PyBuffer_IsContiguous(held_.view(), 'C') == 0) {
      return false;
    }
    value = {static_cast<const T*>(held_.ptr), held_.shape[0], held_.shape[1]};
    return true;
  }

 private:
  buffer_info held_;
};

template <class T>
struct type_caster<taskdict::Matrix<T>> {
  PYBIND11_TYPE_CASTER(taskdict::Matrix<T>, const_name("ndarray"));

  bool load(handle source, bool convert) {
    make_caster<taskdict::MatrixView<T>> caster;
    if (!caster.load(source, convert)) return false;
    const auto [data, rows, cols] = cast_op<taskdict::MatrixView<T>>(caster);
    value = {rows, cols, std::vector<T>(data, data + rows * cols)};
    return true;
  }

  static handle cast(taskdict::Matrix<T> matrix, return_value_policy /*policy*/,
                     handle /*parent*/) {
    const auto owner = std::make_shared<taskdict::Matrix<T>>(std::move(matrix));
    taskdict::python::Buffer memory = {owner,     owner->data(), format_descriptor<T>::format(),
                                       sizeof(T), owner->rows(), owner->cols()};
    return module_::import("numpy").attr("asarray")(std::move(memory)).release();
  }
};

/// From a tuple of an array and the names of its columns.
template <>
struct type_caster<taskdict::Features> {
  using Features = taskdict::Features;
  static constexpr auto name = const_name("tuple");
  template <class T>
  using cast_op_type = const Features&;

  bool load(handle source, bool convert) {
    if (!isinstance<tuple>(source) || len(source) != 2) return false;
    const auto parts = reinterpret_borrow<tuple>(source);
    const auto columns = parts[1].cast<taskdict::Labels>();
    if (floats_.load(parts[0], convert)) {
      value_.emplace(cast_op<taskdict::MatrixView<float>>(floats_), columns);
    } else if (doubles_.load(parts[0], convert)) {
      value_.emplace(cast_op<taskdict::MatrixView<double>>(doubles_), columns);
    }
    return value_.has_value();
  }
  operator const Features&() const { return *value_; }

 private:
  make_caster<taskdict::MatrixView<float>> floats_;
  make_caster<taskdict::MatrixView<double>> doubles_;
  std::optional<Features> value_;
};

template <>
struct type_caster<taskdict::python::Capsule> {
  PYBIND11_TYPE_CASTER(taskdict::python::Capsule, const_name("capsule"));

  bool load(handle source, bool /*convert*/) {
    if (PyCapsule_IsValid(source.ptr(), "dltensor") == 0) return false;
    value = {static_cast<taskdict::Tensor>(PyCapsule_GetPointer(source.ptr(), "dltensor"))};
    return true;
  }
};

/// As scipy.sparse takes it: (values, columns, starts), each as one row, and the number of columns.
template <>
struct type_caster<taskdict::CsrMatrix> {
  PYBIND11_TYPE_CASTER(taskdict::CsrMatrix, const_name("tuple"));

  static handle cast(taskdict::CsrMatrix matrix, return_value_policy /*policy*/,
                     handle /*parent*/) {
    const auto as_row = []<class T>(std::vector<T>& entries) {
      const taskdict::Index size = std::ssize(entries);
      return taskdict::Matrix<T>(1, size, std::move(entries));
    };
    return pybind11::make_tuple(as_row(matrix.values), as_row(matrix.columns),
                                as_row(matrix.starts), matrix.cols)
        .release();
  }
};

template <taskdict::python::Record T>
struct type_caster<T> {
  PYBIND11_TYPE_CASTER(T, const_name("tuple"));

  bool load(handle source, bool convert) {
    const auto fields = taskdict::python::fields(value);
    if (!isinstance<tuple>(source) || len(source) != std::tuple_size_v<decltype(fields)>)
      return false;
    Py_ssize_t next = 0;
    const auto load_next = [&]<class Field>(Field& field) {
      make_caster<Field> caster;
      if (!caster.load(PyTuple_GetItem(source.ptr(), next++), convert)) return false;
      field = cast_op<Field&&>(std::move(caster));
      return true;
    };
    return std::apply([&](auto&... field) { return (load_next(field) && ...); }, fields);
  }

  static handle cast(T record, return_value_policy /*policy*/, handle /*parent*/) {
    const auto pack = [](auto&... field) { return pybind11::make_tuple(std::move(field)...); };
    return std::apply(pack, taskdict::python::fields(record)).release();
  }
};

}  // namespace pybind11::detail
