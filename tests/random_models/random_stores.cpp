// Elements that hold amounts or items: Storage, Buffer, KeyedBuffer, Queue and RateLevel.
#include <cmath>

#include <pucksim/flow/rate_level.hpp>
#include <pucksim/model/buffer.hpp>
#include <pucksim/model/keyed_buffer.hpp>
#include <pucksim/model/queue.hpp>
#include <pucksim/model/storage.hpp>

#include "random_supply.hpp"

namespace pucksim::random_models {
namespace {

class Tank {
public:
    Tank(Model& model, Dice& dice)
        : model_(model),
          policy_(model, dice, false),
          contents_(dice.between(0, most)),
          storage_(model.sim, model.new_name("storage"), most, {contents_, policy_.discipline(), policy_.rules}) {
        model.note("{}: {} of {}", storage_.name(), contents_, most);
        model.steps.emplace_back([this](Dice& own) { transfer(own, true); });
        model.steps.emplace_back([this](Dice& own) { transfer(own, false); });
        model.upsets.emplace_back([this](Dice& own) { upset(own); });
        model.conditions.push_back({storage_.name() + " low", [this] { return storage_.contents() < 2; }});
        model.checks.emplace_back([this] { check(); });
    }

private:
    static constexpr int most = 4;

    void transfer(Dice& dice, bool enters) {
        const double amount = dice.between(1, 6) / 2.0;
        const int patience = dice.patience();
        model_.note("{} {} at {}, with patience {}", enters ? "enters" : "draws", amount, storage_.name(), patience);
        const Entry<Request> request{enters ? entering_ : drawing_, {this_puck(), amount}};
        if (patience == Dice::forever)
            enters ? storage_.enter(amount) : storage_.draw(amount);
        else if (!(enters ? storage_.try_enter_for(patience, amount) : storage_.try_draw_for(patience, amount)))
            return model_.note("gives up");
        contents_ += enters ? amount : -amount;
        model_.note("is served");
    }
    void upset(Dice& dice) {
        const int amount = dice.between(1, most);
        const int kind = dice.between(0, 3);
        const char* const calls[] = {"try_enter", "leave", "set_capacity", "set_available if over 1"};
        model_.note("calls {} with {} at {}", calls[kind], amount, storage_.name());
        if (kind == 0 && storage_.try_enter(amount)) contents_ += amount;
        if (kind == 1 && contents_ >= amount && storage_.contents() >= amount) {
            contents_ -= amount;
            storage_.leave(amount);
        }
        if (kind == 2) storage_.set_capacity(capacity_ = amount);
        if (kind == 3) storage_.set_available(is_available_ = amount > 1);
    }
    void check_line(const Book<Request>& book, std::int64_t length, double supply) {
        std::vector<Request> line;
        for (const Request* request : book) line.push_back(*request);
        model_.expect_at_rest(length == std::ssize(line), storage_.name(), "the line is miscounted");
        model_.expect_at_rest(!policy_.must_serve(line, supply), storage_.name(), "a puck waits that could be served");
    }
    void check() {
        double low = contents_;
        double high = contents_;
        for (const Request* request : drawing_) low -= request->amount;
        for (const Request* request : entering_) high += request->amount;
        const double contents = storage_.contents();
        model_.expect(contents >= low && contents <= high, storage_.name(), "an amount is made or lost");
        model_.expect(contents >= 0 && contents <= most, storage_.name(), "the contents are out of bounds");
        model_.expect_at_rest(contents == contents_, storage_.name(), "an amount is made or lost");
        check_line(entering_, storage_.waiting(), is_available_ ? capacity_ - contents_ : 0);
        check_line(drawing_, storage_.waiting_to_draw(), contents_);
    }

    Model& model_;
    Policy policy_;
    double contents_;
    double capacity_ = most;
    bool is_available_ = true;
    Storage storage_;
    Book<Request> entering_;
    Book<Request> drawing_;
};

/// Items are numbers. Their parity is the key of a KeyedBuffer, and what a get from a Buffer may test.
template <bool is_keyed>
class Shelf {
public:
    Shelf(Model& model, Dice& dice)
        : model_(model),
          capacity_(dice.one_in(3) ? 1000 : dice.between(3, 4)),
          order_(dice.one_in(3) ? ItemOrder::last_in : ItemOrder::first_in),
          is_sorted_(dice.one_in(4)),
          buffer_(model.sim, model.new_name(is_keyed ? "keyed" : "buffer"), capacity_,
                  {order_, is_sorted_ ? &rank_of : nullptr, Order{model, dice}.discipline()}) {
        model.note("{}: {} places, order {}, sorted {}", buffer_.name(), capacity_, static_cast<int>(order_),
                   is_sorted_);
        model.steps.insert(model.steps.end(), 2, [this](Dice& own) { put(own.patience()); });
        model.steps.emplace_back([this](Dice& own) { get(own); });
        model.upsets.emplace_back([this](Dice& own) { own.one_in(2) ? put(at_once) : get_at_once(own); });
        model.conditions.push_back({buffer_.name() + " has 2", [this] { return buffer_.size() >= 2; }});
        model.checks.emplace_back([this] { check(); });
    }

private:
    using Item = std::unique_ptr<int>;
    struct Want {
        int parity;
        int count;

        bool suits(int item) const { return parity == either || item % 2 == parity; }
    };
    static constexpr int either = 2;
    static constexpr int at_once = -2;

    static double rank_of(const Item& item) { return *item % 3; }

    void put(int patience) {
        const int number = ++made_;
        Item item = std::make_unique<int>(number);
        model_.note("puts {} in {}, with patience {}", number, buffer_.name(), patience);
        const Counted putting{putting_};
        const auto call = [&](auto... key) {
            if (patience == at_once) return buffer_.try_put(key..., std::move(item));
            if (patience != Dice::forever) return buffer_.try_put_for(patience, key..., std::move(item));
            buffer_.put(key..., std::move(item));
            return true;
        };
        bool is_in = false;
        if constexpr (is_keyed)
            is_in = call(number % 2);
        else
            is_in = call();
        model_.note("has put it: {}", is_in);
        model_.expect(is_in || item != nullptr, buffer_.name(), "a put that failed took the item");
        if (is_in) inside_.push_back(number);
    }

    /// Calls `take` with what selects the items: a key, a test or nothing.
    template <class Take>
    auto select(const Want& want, Take take) {
        if constexpr (is_keyed)
            return take(want.parity);
        else
            return want.parity == either ? take() : take([&](const Item& item) { return want.suits(*item); });
    }
    void get(Dice& dice) {
        const int count = dice.one_in(3) ? dice.between(2, 3) : 1;
        const int parity = is_keyed || (count == 1 && dice.one_in(3)) ? dice.between(0, 1) : either;
        const int patience = dice.patience();
        const bool takes_part = dice.one_in(2);
        model_.note("gets {} of parity {} from {}, with patience {}, or a part: {}", count, parity, buffer_.name(),
                    patience, takes_part);
        const Entry<Want> want{getting_, {parity, count}};
        if (count == 1) {
            return receive(want, select(want, [&](auto... which) -> std::optional<Item> {
                               if (patience == Dice::forever) return buffer_.get(which...);
                               return buffer_.try_get_for(patience, which...);
                           }));
        }
        const auto gather = [&](auto... key) {
            if (patience == Dice::forever) return buffer_.get_batch(key..., count);
            return takes_part ? buffer_.get_batch_for(patience, key..., count)
                              : buffer_.try_get_batch_for(patience, key..., count);
        };
        std::vector<Item> batch;
        if constexpr (is_keyed)
            batch = gather(parity);
        else
            batch = gather();
        const bool may_lack = patience != Dice::forever && (takes_part || batch.empty());
        model_.expect(std::ssize(batch) == count || (may_lack && std::ssize(batch) < count), buffer_.name(),
                      "a batch has the wrong size");
        for (Item& item : batch) receive(want, std::move(item));
    }
    void get_at_once(Dice& dice) {
        const Want want{dice.between(0, is_keyed ? 1 : either), 1};
        int first = 0;
        for (const int item : inside_) {
            const int lead = is_sorted_ ? first % 3 - item % 3 : 0;
            if (want.suits(item) && (first == 0 || lead > 0 || (lead == 0 && order_ == ItemOrder::last_in)))
                first = item;
        }
        model_.note("tries to get parity {} from {}", want.parity, buffer_.name());
        auto item = select(want, [&](auto... which) { return buffer_.try_get(which...); });
        model_.expect(!getting_.empty() || (item ? **item : 0) == first, buffer_.name(), "items come out of order");
        receive(want, std::move(item));
    }
    void receive(const Want& want, std::optional<Item> item) {
        if (!item) return model_.note("gets nothing");
        model_.note("has item {}", **item);
        model_.expect(std::erase(inside_, **item) == 1 && want.suits(**item), buffer_.name(), "a wrong item comes out");
    }

    void check() {
        const std::string& name = buffer_.name();
        const std::int64_t inside = std::ssize(inside_);
        model_.expect(inside <= capacity_ && buffer_.size() <= inside, name, "there are too many items");
        model_.expect_at_rest(buffer_.size() == inside, name, "an item is lost");
        model_.expect_at_rest(buffer_.waiting() == std::ssize(getting_) && buffer_.waiting_to_put() == putting_, name,
                              "the line is miscounted");
        model_.expect_at_rest(putting_ == 0 || inside == capacity_, name, "a put waits though there is room");
        for (const Want* want : getting_) {
            auto spare = std::count_if(inside_.begin(), inside_.end(), [&](int item) { return want->suits(item); });
            for (const Want* batch : getting_)
                if (!is_keyed || batch->parity == want->parity) spare -= batch->count - 1;
            model_.expect_at_rest(spare <= 0, name, "a get waits though there is an item");
        }
    }

    Model& model_;
    int capacity_;
    ItemOrder order_;
    bool is_sorted_;
    std::conditional_t<is_keyed, KeyedBuffer<int, Item>, Buffer<Item>> buffer_;
    int made_ = 0;
    int putting_ = 0;
    Book<Want> getting_;
    std::vector<int> inside_;
};

void add_queue(Model& model) {
    auto& queue = model.add<Queue>(model.sim, model.new_name("queue"));
    int& inside = model.add<int>(0);
    model.steps.emplace_back([&](Dice& dice) {
        const int units = dice.between(1, 3);
        model.note("joins {} with {}", queue.name(), units);
        const Queue::Ticket ticket = queue.join(units);
        const Counted counted{inside, units};
        model.linger(dice);
    });
    model.conditions.push_back({queue.name() + " empty", [&] { return queue.contents() == 0; }});
    model.checks.emplace_back([&] { model.expect(queue.contents() == inside, queue.name(), "it is miscounted"); });
}

class Battery {
public:
    explicit Battery(Model& model) : model_(model), level_(model.sim, model.new_name("level"), {.high = high}) {
        model.upsets.insert(model.upsets.end(), 2, [this](Dice& own) { change(own); });
        model.conditions.push_back({level_.name() + " >= 4", [this] { return level_ >= 4; }});
        model.conditions.push_back({level_.name() + " empty", [this] { return level_.empty(); }});
        model.checks.emplace_back([this] {
            model_.expect(std::abs(level_.value() - value()) < 1e-6, level_.name(), "the level is off its course");
        });
    }

private:
    static constexpr double high = 6;

    double value() const { return std::clamp(start_ + rate_ * double{model_.sim.now() - since_}, 0.0, high); }
    void change(Dice& dice) {
        const int amount = dice.between(-2, 2);
        start_ = std::clamp(value() + amount, 0.0, high);
        since_ = model_.sim.now();
        rate_ = dice.between(-2, 2);
        model_.note("adds {} to {}, and sets its rate to {}", amount, level_.name(), rate_);
        level_.add(amount);
        level_.set_rate(rate_);
    }

    Model& model_;
    RateLevel level_;
    double start_ = 0;
    double rate_ = 0;
    Time since_;
};

}  // namespace

void add_stores(Model& model, Dice& dice) {
    if (dice.one_in(2)) model.add<Tank>(model, dice);
    if (dice.one_in(2)) model.add<Shelf<false>>(model, dice);
    if (dice.one_in(3)) model.add<Shelf<true>>(model, dice);
    if (dice.one_in(3)) add_queue(model);
    if (dice.one_in(3)) model.add<Battery>(model);
}

}  // namespace pucksim::random_models
