#pragma once

#include <unistd.h>

#include <nlohmann/json.hpp>

#include <format>

#include "store/error.h"
#include "tests/support/background.h"

namespace catena::test {

// Never through a proxy: the servers are the test's own.
inline const std::string kCurl = "curl --silent --show-error --noproxy '*' --max-time 60 ";

// A headless browser, driven by the WebDriver protocol. Elements are named by CSS selectors.
class Chromium {
 public:
  using Json = nlohmann::json;

  explicit Chromium(const Scratch& scratch)
      : scratch_(scratch), driver_(scratch, "HOME=$PWD TMPDIR=$PWD chromedriver --port=0") {
    const std::string started = "started successfully on port ";
    url_ = std::format("http://127.0.0.1:{}/session",
                       std::stoi(driver_.await(started).substr(started.size())));
    Json flags = {"--headless",
                  "--disable-gpu",
                  "--disable-quic",
                  "--disable-component-update",
                  "--no-proxy-server",
                  "--window-size=1200,900",
                  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"};
    if (geteuid() == 0) flags.push_back("--no-sandbox");  // or it will not start
    Json wanted;
    wanted["goog:chromeOptions"]["args"] = flags;
    wanted["goog:loggingPrefs"]["browser"] = "WARNING";
    wanted["timeouts"]["implicit"] = 60'000;
    url_ += "/" + post("", {{"capabilities", {{"alwaysMatch", wanted}}}}).value("sessionId", "");
  }

  void open(const std::string& url) const { post("/url", {{"url", url}}); }
  void click(const std::string& selector) const { post(find(selector) + "/click", Json::object()); }
  void type(const std::string& selector, const std::string& keys) const {
    post(find(selector) + "/value", {{"text", keys}});
  }
  // Keys for whatever has the focus.
  void press(const std::string& keys) const { type(":focus", keys); }
  // The two halves of a click.
  void hold(const std::string& selector) const {
    move_mouse({{{"type", "pointerMove"}, {"origin", element(selector)}, {"x", 0}, {"y", 0}},
                {{"type", "pointerDown"}, {"button", 0}}});
  }
  void release() const { move_mouse(Json::array({{{"type", "pointerUp"}, {"button", 0}}})); }
  void resize(int width, int height) const {
    post("/goog/cdp/execute",
         {{"cmd", "Emulation.setDeviceMetricsOverride"},
          {"params",
           {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}}}});
  }
  // Waits for the element.
  Json property(const std::string& selector, const std::string& name) const {
    element(selector);
    return evaluate(std::format("document.querySelector({}).{}", Json(selector).dump(), name));
  }
  Json evaluate(const std::string& expression) const {
    return post("/execute/sync", {{"script", "return " + expression}, {"args", Json::array()}});
  }
  // Whether the text of some such element comes to contain `text`.
  bool shows(const std::string& selector, const std::string& text) const {
    const std::string test =
        std::format("[...document.querySelectorAll({})].some(e => e.textContent.includes({}))",
                    Json(selector).dump(), Json(text).dump());
    return eventually([&] { return evaluate(test).get<bool>(); });
  }
  // Errors of scripts, failed requests and breaches of the page's policy.
  Json complaints() const { return post("/se/log", {{"type", "browser"}}); }

 private:
  Json element(const std::string& selector) const {
    return post("/element", {{"using", "css selector"}, {"value", selector}});
  }
  std::string find(const std::string& selector) const {
    return "/element/" + element(selector).front().get<std::string>();
  }
  void move_mouse(const Json& steps) const {
    post("/actions",
         {{"actions", Json::array({{{"type", "pointer"}, {"id", "mouse"}, {"actions", steps}}})}});
  }

  Json post(const std::string& path, const Json& body) const {
    scratch_.write("webdriver.json", body.dump());
    Json value = scratch_.run(kCurl + "--json @webdriver.json " + url_ + path).json()["value"];
    if (value.contains("error")) throw Error("{}: {}", body.dump(), value.value("message", ""));
    return value;
  }

  const Scratch& scratch_;
  Background driver_;
  std::string url_;
};

}  // namespace catena::test
