// Values as bytes, on their way between ranks, which all run one build.
#pragma once

#include <string>
#include <tuple>
#include <type_traits>

#include "core/communicator.hpp"
#include "taskdict/matrix.hpp"

namespace taskdict {

/// Holds plain values, matrices, and strings and vectors of any of these. They are taken in the
/// order in which they were put.
struct Message {
  std::string bytes;
  std::size_t taken = 0;

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      put_items(std::span(&value, 1));
    } else {
      put(value.size());
      put_items(std::span(value));
    }
  }

  template <class T>
  void put(const Matrix<T>& matrix) {
    put(matrix.rows());
    put(matrix.cols());
    put_items(matrix.values());
  }

  template <class T>
  void take(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      take_items(std::span(&value, 1));
    } else {
      value.resize(take<std::size_t>());
      take_items(std::span(value));
    }
  }

  template <class T>
  void take(Matrix<T>& matrix) {
    const auto rows = take<Index>();
    matrix = {rows, take<Index>()};
    take_items(matrix.values());
  }

  template <class T>
  T take() {
    T value{};
    take(value);
    return value;
  }

  bool is_spent() const { return taken == bytes.size(); }

 private:
  template <class T>
  void put_items(std::span<const T> items) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    } else {
      for (const T& item : items) put(item);
    }
  }

  template <class T>
  void take_items(std::span<T> items) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      taken += bytes.copy(reinterpret_cast<char*>(items.data()), items.size_bytes(), taken);
    } else {
      for (T& item : items) take(item);
    }
  }
};

/// Each rank has filled the items at its own `places`, and afterwards all have them all.
/// `fields` ties an item's fields into a tuple.
template <class Item, class Fields>
void exchange(Communicator& ranks, std::span<const Index> places, std::vector<Item>& items,
              const Fields& fields) {
  if (ranks.count() == 1) return;
  Message own;
  for (const Index place : places) {
    own.put(place);
    std::apply([&](const auto&... field) { (own.put(field), ...); }, fields(items[place]));
  }
  for (std::string& part : ranks.gather(own.bytes)) {
    for (Message theirs{std::move(part)}; !theirs.is_spent();) {
      Item& item = items.at(theirs.take<Index>());
      std::apply([&](auto&... field) { (theirs.take(field), ...); }, fields(item));
    }
  }
}

}  // namespace taskdict
