// A stand-in for the windowed program. It notes how it was started.
#include <stdio.h>
#include <windows.h>

int main(void) {
	FILE *note = fopen("C:\\window-started.txt", "w");
	fputs(GetCommandLineA(), note);
	return fclose(note);
}
