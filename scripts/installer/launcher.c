/* Both programs of the installation: each runs installer/entry.py in the Python of the folder "runtime".
   That folder is apart so that its libraries stay off the PATH. No C runtime is linked. */

#include <windows.h>
#include <shellapi.h>

#define LONGEST 32768

static WCHAR program[LONGEST], path[LONGEST + 64];
static WCHAR *arguments[LONGEST] = {program, L"-I", L"-B", L"-Xutf8", L"-m", L"installer.entry"};

static void fail(void) {
    static const char text[] = "Some of the files of Evaluation Workbench are missing. Install it again.\r\n";
    DWORD written;
    if (!WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, sizeof text - 1, &written, NULL))
        MessageBoxA(NULL, text, "Evaluation Workbench", MB_ICONERROR);
    ExitProcess(70);
}

void start(void) {
    DWORD end = GetModuleFileNameW(NULL, program, LONGEST);
    while (end && program[end] != L'\\') end--;
    lstrcpynW(path, program, end + 1);
    AddDllDirectory(lstrcatW(path, L"\\runtime"));
    HMODULE python = LoadLibraryExW(lstrcatW(path, L"\\" PYTHON_DLL), NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    int (*run)(int, WCHAR **) = python ? (void *)GetProcAddress(python, "Py_Main") : NULL;
    int given, count = 0;
    WCHAR **words = CommandLineToArgvW(GetCommandLineW(), &given);
    if (!run || !words) fail();
    while (arguments[count]) count++;
    for (int place = 1; place < given; place++) arguments[count++] = words[place];
    ExitProcess(run(count, arguments));
}
