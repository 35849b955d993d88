/* Two buttons, for gcov to count. It declares the little that it uses of GTK, so that no headers are needed. */
#include <stddef.h>

void gtk_init(int *, char ***), gtk_main(void), gtk_main_quit(void), gtk_widget_show_all(void *);
void gtk_container_add(void *, void *), gtk_window_set_title(void *, const char *);
void *gtk_window_new(int), *gtk_box_new(int, int), *gtk_button_new_with_label(const char *);
unsigned long g_signal_connect_data(void *, const char *, void (*)(void), void *, void *, int);

static int count;
static void up(void) { count++; }
static void down(void) { count--; }

static void add_button(void *box, const char *name, void (*handler)(void)) {
    void *button = gtk_button_new_with_label(name);
    g_signal_connect_data(button, "clicked", handler, NULL, NULL, 0);
    gtk_container_add(box, button);
}

int main(void) {
    gtk_init(NULL, NULL);
    void *window = gtk_window_new(0), *box = gtk_box_new(0, 0);
    gtk_window_set_title(window, "Counter");
    g_signal_connect_data(window, "destroy", gtk_main_quit, NULL, NULL, 0);
    add_button(box, "Up", up);
    add_button(box, "Down", down);
    gtk_container_add(window, box);
    gtk_widget_show_all(window);
    gtk_main();
}
