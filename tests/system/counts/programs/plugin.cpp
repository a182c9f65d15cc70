namespace app {
static void PLUGIN_FUNCTION() { asm volatile(""); }
}  // namespace app

extern "C" __attribute__((visibility("default"))) void plugin_entry() { app::PLUGIN_FUNCTION(); }
