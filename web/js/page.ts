// The page's script: what the Rust code in web/app finds under the global `Orrery`.

export { Editor } from "./editor/editor";
export { Engine } from "./engine";
export { keepOffline } from "./offline";
