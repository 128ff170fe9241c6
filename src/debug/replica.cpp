#include "replica.hpp"

#include <iostream>

#include <pucksim/platform/descriptors.hpp>
#include <pucksim/platform/packing.hpp>
#include <pucksim/platform/process.hpp>
#include <pucksim/platform/sandbox.hpp>

#include "console.hpp"

namespace pucksim::detail {

bool Replica::branch(Session& session, std::uint64_t event, Time clock) {
    auto replica = std::make_unique<Replica>(session, event, clock);
    ChildProcess copy;
    const int channel = replica->channel_.take_end(copy.id() == 0);
    if (copy.id() == 0) {
        CtrlC::ignore();
        sandbox::enter({Descriptor::standard_output, Descriptor::standard_error, channel});
        if (&session.out != &std::cout) session.out.rdbuf(&replica->answers_);
        session.replica = std::move(replica);
        return true;
    }
    if (replica->serve()) return true;
    copy.wait();
    session.out << "The replay has failed: " << copy.ending()
                << ". The run is back at the furthest point that it had reached.\n";
    return false;
}

std::string Replica::message_of(Word word) {
    flush_streams();
    std::string message;
    pack(message, word);
    pack_all(message, answers_.str());
    answers_.str({});
    return message;
}

std::optional<std::string> Replica::read(const Prompt::Completer& completer) {
    channel_.send(message_of(Word::wants_line));
    while (const std::optional<std::string> message = channel_.receive()) {
        std::string_view text = *message;
        const auto word = unpack<Word>(text);
        if (word == Word::line) return std::string{text};
        if (word == Word::end_of_input) break;
        std::string names;
        for (const std::string& name : completer(std::string{text})) pack_all(names, name);
        channel_.send(names);
    }
    return std::nullopt;
}

void Replica::hand_back() {
    channel_.send(message_of(Word::hands_back) + session_.last_move);
    std::_Exit(0);
}

bool Replica::serve() {
    while (const std::optional<std::string> message = channel_.receive()) {
        std::string_view bytes = *message;
        const auto word = unpack<Word>(bytes);
        session_.out << unpack_all<std::string>(bytes) << std::flush;
        if (word == Word::hands_back) {
            session_.last_move = bytes;
            return true;
        }
        pass_on_a_line();
    }
    return false;
}

void Replica::pass_on_a_line() {
    const std::optional<std::string> line = session_.prompt.read([this](const std::string& before) {
        channel_.send(static_cast<char>(Word::complete) + before);
        const std::string packed = channel_.receive().value_or("");
        std::vector<std::string> names;
        for (std::string_view bytes = packed; !bytes.empty();) names.push_back(unpack_all<std::string>(bytes));
        return names;
    });
    channel_.send(static_cast<char>(line ? Word::line : Word::end_of_input) + line.value_or(""));
}

}  // namespace pucksim::detail
