// Headless Chromium with one tab, driven by the DevTools protocol on its descriptors 3 and 4.
#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>

#include "core/bytes.hpp"

namespace taskdict {

class Browser {
 public:
  /// From PATH; empty if there is none.
  static Path find_program();

  /// It resolves no host name, and keeps all its files in `folder`.
  Browser(const Path& program, const Path& folder);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// Calls a method of the tab. Throws if it fails, or if the browser falls silent.
  nlohmann::json call(const std::string& method,
                      const nlohmann::json& parameters = nlohmann::json::object());
  /// Returns once the page has loaded.
  void open(const Path& file);
  /// The value of a JavaScript expression, or of its promise.
  nlohmann::json evaluate(const std::string& expression);
  /// The parameters of each such event since `open`.
  std::vector<nlohmann::json> events(const std::string& method) const;

 private:
  nlohmann::json receive();

  Path log_;
  pid_t process_ = 0;
  int channel_ = -1;
  std::string unread_;
  std::string session_;
  int calls_ = 0;
  std::vector<nlohmann::json> events_;
};

}  // namespace taskdict
