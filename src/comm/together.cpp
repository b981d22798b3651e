#include "comm/together.hpp"

#include <system_error>

#include "core/error.hpp"
#include "core/message.hpp"

namespace quarkloom::comm {
namespace {
enum class Kind : std::uint8_t { input, memory, system, other };

/// Keeps the message whole, to which a std::system_error would add its code's again.
class SystemError : public std::system_error {
 public:
  SystemError(int code, std::string const& text)
      : std::system_error(code, std::generic_category()), text_(text) {}
  [[nodiscard]] char const* what() const noexcept override { return text_.what(); }

 private:
  std::runtime_error text_;
};

std::string encode(std::exception_ptr const& error) {
  MessageWriter message;
  try {
    if (error) std::rethrow_exception(error);
  } catch (InputError const& bad_input) {
    message << Kind::input << bad_input.problems();
  } catch (std::bad_alloc const&) {
    message << Kind::memory;
  } catch (std::system_error const& failure) {
    message << Kind::system << failure.code().value() << std::string(failure.what());
  } catch (std::exception const& other) {
    message << Kind::other << std::string(other.what());
  }
  return message.text();
}
}  // namespace

void agree_on(Job& job, std::exception_ptr const& error, std::function<void()> const& meanwhile) {
  for (auto const& text : job.gather(encode(error), meanwhile)) {
    if (text.empty()) continue;
    MessageReader message(text);
    auto const kind = message.next<Kind>();
    if (kind == Kind::input) throw InputError(message.next<std::vector<Problem>>());
    if (kind == Kind::memory) throw std::bad_alloc();
    if (kind == Kind::system) {
      int const code = message.next<int>();
      throw SystemError(code, message.next<std::string>());
    }
    throw std::runtime_error(message.next<std::string>());
  }
}

void together(Job& job, std::function<void()> const& step) {
  std::exception_ptr error;
  try {
    step();
  } catch (std::exception const&) {
    error = std::current_exception();
  }
  agree_on(job, error);
}
}  // namespace quarkloom::comm
