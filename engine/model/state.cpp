#include "engine/model/state.h"

#include "schema/capnp_prelude.h"
#include "schema/model.capnp.h"
#include "store/catalogue/message.h"

namespace catena {

std::string encode(const State& state) {
  capnp::MallocMessageBuilder message;
  auto root = message.initRoot<schema::State>();

  const SettingValues values = values_of(state.settings);
  auto settings = root.initSettings(values.size());
  for (unsigned i = 0; const auto& [name, value] : values) {
    settings[i].setName(name);
    settings[i++].setValue(value);
  }

  auto stream = root.initStream();
  stream.setText(as_data(state.stream.view.text));
  stream.setSegmented(state.stream.view.cursor);
  stream.setPlayed(state.stream.played);
  if (!state.stream.line.empty()) stream.setLine(as_data(state.stream.line));
  auto window = stream.initWindow(state.stream.window.size());
  for (unsigned i = 0; const Token& token : state.stream.window) {
    window[i].setCategory(static_cast<uint32_t>(token.category));
    window[i].setBytes(token.bytes);
    window[i++].setCharacters(token.characters);
  }

  if (!state.bookmark.fingerprints.empty())
    root.setBookmark(as_data(encode(state.bookmark.fingerprints)));
  root.setLastDigest(state.bookmark.last_digest);
  root.setInDocument(state.bookmark.in_document);
  return to_bytes(message);
}

State decode_state(std::string_view bytes) {
  Message message(bytes);
  const auto root = message.root<schema::State>();

  SettingValues values;
  for (const auto setting : root.getSettings())
    values.emplace(as_view(setting.getName()), as_view(setting.getValue()));
  State state{new_settings(values), {}};

  const auto stream = root.getStream();
  state.stream.view = {std::string(as_view(stream.getText())), stream.getSegmented()};
  state.stream.played = stream.getPlayed();
  state.stream.line = as_view(stream.getLine());
  for (const auto token : stream.getWindow())
    state.stream.window.push_back(
        {CategoryId(token.getCategory()), token.getBytes(), token.getCharacters()});
  state.bookmark = {decode_fingerprints(as_view(root.getBookmark())), root.getInDocument(),
                    root.getLastDigest()};
  if ((state.bookmark.in_document && state.bookmark.fingerprints.empty()) ||
      state.stream.view.cursor > state.stream.view.text.size() ||
      state.stream.played > state.stream.window.size())
    throw Error("the model's place in its document is damaged; restore it from a copy");
  return state;
}

}  // namespace catena
