#include "browser.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

namespace taskdict {
namespace {

constexpr int patience_in_milliseconds = 120'000;

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Chromium reads commands from descriptor 3, and answers on 4.
pid_t start_browser(const Path& program, const Path& folder, const Path& log, int channel) {
  std::vector<std::string> arguments = {program,
                                        "--headless",
                                        "--remote-debugging-pipe",
                                        "--user-data-dir=" + (folder / "profile").string(),
                                        "--host-resolver-rules=MAP * ~NOTFOUND",
                                        "--disable-background-networking",
                                        "--disable-component-update",
                                        "--disable-dev-shm-usage",
                                        "--disable-gpu",
                                        "--no-first-run",
                                        "--no-sandbox",  // It cannot start in most containers.
                                        "about:blank"};
  std::vector<std::string> environment = {
      "HOME=" + folder.string(), fmt::format("PATH={}", std::getenv("PATH")),
      "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:"};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, channel, 3);
  posix_spawn_file_actions_adddup2(&files, channel, 4);
  posix_spawn_file_actions_addopen(&files, 2, log.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t process = 0;
  const int error =
      posix_spawn(&process, program.c_str(), &files, nullptr, null_terminated(arguments).data(),
                  null_terminated(environment).data());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), program);
  return process;
}

}  // namespace

Path Browser::find_program() {
  const char* folders = std::getenv("PATH");
  std::istringstream list(folders != nullptr ? folders : "");
  for (std::string folder; std::getline(list, folder, ':');) {
    for (const char* name : {"chromium", "google-chrome"}) {
      if (access((Path(folder) / name).c_str(), X_OK) == 0) return Path(folder) / name;
    }
  }
  return {};
}

Browser::Browser(const Path& program, const Path& folder) : log_(folder / "browser.log") {
  std::array<int, 2> ends = {};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  channel_ = ends[0];
  process_ = start_browser(program, folder, log_, ends[1]);
  close(ends[1]);
  const auto tab = call("Target.createTarget", {{"url", "about:blank"}})["targetId"];
  session_ = call("Target.attachToTarget", {{"targetId", tab}, {"flatten", true}})["sessionId"];
  for (const char* method : {"Page.enable", "Network.enable", "Log.enable"}) call(method);
}

// It shuts down, with its children, when its commands end.
Browser::~Browser() {
  close(channel_);
  for (int waited = 0; waitpid(process_, nullptr, WNOHANG) == 0; waited += 10) {
    if (waited >= patience_in_milliseconds) kill(process_, SIGKILL);
    poll(nullptr, 0, 10);
  }
}

// Messages are JSON, and end in a zero byte.
nlohmann::json Browser::receive() {
  while (unread_.find('\0') == std::string::npos) {
    std::array<char, 1 << 16> chunk = {};
    pollfd waiting = {channel_, POLLIN, 0};
    const bool is_ready = poll(&waiting, 1, patience_in_milliseconds) == 1;
    const ssize_t count = is_ready ? read(channel_, chunk.data(), chunk.size()) : 0;
    if (count <= 0) throw std::runtime_error("the browser does not answer:\n" + read_bytes(log_));
    unread_.append(chunk.data(), count);
  }
  auto message = nlohmann::json::parse(unread_.c_str());
  unread_.erase(0, unread_.find('\0') + 1);
  if (message.contains("method")) events_.push_back(message);
  return message;
}

nlohmann::json Browser::call(const std::string& method, const nlohmann::json& parameters) {
  nlohmann::json message = {{"id", ++calls_}, {"method", method}, {"params", parameters}};
  if (!session_.empty()) message["sessionId"] = session_;
  const std::string bytes = message.dump() + '\0';
  // A failure shows as silence.
  send(channel_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  do message = receive();
  while (message.value("id", 0) != calls_);
  if (message.contains("error")) throw std::runtime_error(method + ": " + message["error"].dump());
  return message["result"];
}

void Browser::open(const Path& file) {
  events_.clear();
  const auto loader = call("Page.navigate", {{"url", "file://" + file.string()}})["loaderId"];
  call("Page.setLifecycleEventsEnabled", {{"enabled", true}});
  const auto is_loaded = [&](const nlohmann::json& event) {
    return event["name"] == "load" && event["loaderId"] == loader;
  };
  while (std::ranges::none_of(events("Page.lifecycleEvent"), is_loaded)) receive();
}

nlohmann::json Browser::evaluate(const std::string& expression) {
  auto answer = call("Runtime.evaluate",
                     {{"expression", expression}, {"awaitPromise", true}, {"returnByValue", true}});
  if (answer.contains("exceptionDetails")) throw std::runtime_error(answer.dump());
  return answer["result"]["value"];
}

std::vector<nlohmann::json> Browser::events(const std::string& method) const {
  std::vector<nlohmann::json> found;
  for (const nlohmann::json& event : events_) {
    if (event["method"] == method) found.push_back(event["params"]);
  }
  return found;
}

}  // namespace taskdict
