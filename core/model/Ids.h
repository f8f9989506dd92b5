// Typed ids, so that an index into one table cannot be used on another.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace bufscope {

template <class Tag> class Id {
public:
  Id() = default;
  explicit Id(std::size_t index) : number(static_cast<std::int32_t>(index)) {}

  explicit operator bool() const { return number >= 0; }
  std::size_t index() const { return static_cast<std::size_t>(number); }
  /// The index as a signed number, which is -1 for "none".
  int toInt() const { return number; }
  auto operator<=>(const Id &) const = default;
  void serialize(auto &archive) { archive(number); }

private:
  std::int32_t number = -1;
};

/// A pass run. Steps are numbered in the order they start; step 0 is the input.
using StepId = Id<struct StepTag>;
/// One version of the IR. Steps that change nothing share the state before them.
using StateId = Id<struct StateTag>;
/// An op within one state, in the order printed.
using OpId = Id<struct OpTag>;
/// A result or block argument within one state.
using ValueId = Id<struct ValueTag>;
using DecisionId = Id<struct DecisionTag>;
using AliasSetId = Id<struct AliasSetTag>;

/// The ids from `first` up to, but not including, `last`.
template <class Key> struct IdRange {
  struct Iterator {
    Key id;
    Key operator*() const { return id; }
    void operator++() { id = Key(id.index() + 1); }
    bool operator==(const Iterator &) const = default;
  };
  Key first;
  Key last;
  Iterator begin() const { return {first}; }
  Iterator end() const { return {last}; }
};

/// A vector that only its own kind of id can index.
template <class Key, class T> class Table {
public:
  Key add(T item) {
    items.push_back(std::move(item));
    return Key(items.size() - 1);
  }
  /// Sets the item at `id`, growing the table if it must.
  void put(Key id, T item) {
    if (items.size() <= id.index())
      items.resize(id.index() + 1);
    items[id.index()] = std::move(item);
  }
  T &operator[](Key id) { return items[id.index()]; }
  const T &operator[](Key id) const { return items[id.index()]; }
  bool contains(Key id) const { return id && id.index() < items.size(); }
  IdRange<Key> ids() const { return {Key(0), nextId()}; }
  Key nextId() const { return Key(items.size()); }

  std::size_t size() const { return items.size(); }
  bool empty() const { return items.empty(); }
  void resize(std::size_t count) { items.resize(count); }
  auto begin() { return items.begin(); }
  auto end() { return items.end(); }
  auto begin() const { return items.begin(); }
  auto end() const { return items.end(); }
  void serialize(auto &archive) { archive(items); }

private:
  std::vector<T> items;
};

/// An op's identity across all states: the step that made it, and a number within that step.
struct OpKey {
  StepId madeBy;
  std::uint32_t serial = 0;

  explicit operator bool() const { return static_cast<bool>(madeBy); }
  bool isFromSource() const { return madeBy == StepId(0); }
  auto operator<=>(const OpKey &) const = default;
  void serialize(auto &archive) { archive(madeBy, serial); }
};

} // namespace bufscope
