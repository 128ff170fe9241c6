#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <pucksim/kernel/condition.hpp>
#include <pucksim/kernel/control.hpp>
#include <pucksim/kernel/this_puck.hpp>

namespace pucksim::random_models {

/// SplitMix64, so that a seed is the same model with every standard library.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    Dice split() { return Dice{next()}; }
    std::uint64_t state() const { return state_; }
    int between(int low, int high) { return low + static_cast<int>(next() % static_cast<unsigned>(high - low + 1)); }
    bool one_in(int count) { return between(1, count) == 1; }
    template <class List>
    auto& pick(List& list) {
        return list[next() % std::size(list)];
    }
    /// Small and whole, so that many events tie.
    int time() { return between(0, 3); }
    /// `forever` calls for the form that has no patience.
    int patience() { return one_in(2) ? forever : time(); }

    static constexpr int forever = -1;

private:
    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    std::uint64_t state_;
};

/// The test's own record of what is going on at an element, oldest first.
template <class T>
using Book = std::vector<T*>;

/// A T that is in a book for as long as it exists, however its puck is unwound.
template <class T>
class Entry : public T {
public:
    Entry(Book<T>& book, T value) : T(std::move(value)), book_(book) { book_.push_back(this); }
    Entry(Entry&& other) noexcept : T(std::move(static_cast<T&>(other))), book_(other.book_) {
        std::replace(book_.begin(), book_.end(), static_cast<T*>(&other), static_cast<T*>(this));
    }
    ~Entry() { std::erase(book_, this); }

private:
    Book<T>& book_;
};

/// Adds to a total for as long as it exists.
class Counted {
public:
    explicit Counted(int& total, int amount = 1) : total_(total), amount_(amount) { total_ += amount_; }
    Counted(const Counted&) = delete;
    ~Counted() { total_ -= amount_; }

private:
    int& total_;
    int amount_;
};

struct Plan {
    std::uint64_t seed;
    /// Which of a model's `episodes` to do without, when one that fails is made smaller.
    std::set<std::uint64_t> left_out{};
    Time warmup{};
    Time until = Time::never();
    /// It has units that are told apart, and batches.
    bool has_units = false;
};

/// A random model. Its parts each own some elements and the books on them, and add to the four lists.
class Model {
public:
    using Deed = std::function<void(Dice&)>;
    struct Condition {
        std::string text;
        std::function<bool()> test;
    };

    explicit Model(const Plan& plan);
    ~Model();

    template <class Part, class... Arguments>
    Part& add(Arguments&&... arguments) {
        parts_.push_back(std::make_shared<Part>(std::forward<Arguments>(arguments)...));
        return *static_cast<Part*>(parts_.back().get());
    }
    std::string new_name(const char* kind) { return fmt::format("{}{}", kind, ++names_); }

    /// Calls `deed` with dice of its own, so that leaving it out changes no other draw.
    void episode(Dice& dice, const Deed& deed);
    /// Takes one of the `steps`.
    void step(Dice& dice);
    /// What a puck does while it has something: it lets time pass, or takes another step.
    void linger(Dice& dice);
    /// Makes the caller one of the `visitors`, and takes a few steps.
    void visit(Dice dice);

    template <class... Values>
    void note(fmt::format_string<Values...> text, Values&&... values) {
        write(fmt::format(text, std::forward<Values>(values)...));
    }
    /// For what must hold after every event.
    void expect(bool kept, const std::string& where, const char* rule);
    /// For what must hold only once nothing more can happen at this time.
    void expect_at_rest(bool kept, const std::string& where, const char* rule);
    void check_event();
    void check_rest();

    Simulation sim;
    /// It has an `until`.
    const bool has_end;
    /// What a puck can do, and what a callback can do too, since it involves no wait.
    std::vector<Deed> steps;
    std::vector<Deed> upsets;
    std::vector<Condition> conditions;
    std::vector<std::function<void()>> checks;

    std::vector<Puck> visitors;
    /// A run with no `until` does not foresee that.
    bool has_hook_that_wakes = false;
    /// Nothing will ever move again.
    bool has_stalled = false;
    /// The elements' options, and then every call and its outcome.
    std::vector<std::string> record;
    /// Each by the state of its dice.
    std::vector<std::uint64_t> episodes;
    /// The first rule that was broken.
    std::string fault;

private:
    void write(const std::string& text);
    void add_actor(Dice dice);

    std::set<std::uint64_t> left_out_;
    std::vector<std::shared_ptr<void>> parts_;
    std::string fault_if_at_rest_;
    int names_ = 0;
};

void add_resources(Model& model, Dice& dice);
void add_units(Model& model, Dice& dice);
void add_stores(Model& model, Dice& dice);
void add_meetings(Model& model, Dice& dice);
void add_plant(Model& model, Dice& dice);
void add_kernel_calls(Model& model, Dice& dice);

}  // namespace pucksim::random_models
