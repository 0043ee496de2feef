#include "analysis/server.h"

#include "analysis/support.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define SSHD "/usr/sbin/sshd"

bool can_serve(void)
{
    const bool found = access(SSHD, X_OK) == 0 && test_has_program("ssh");
    if (!found)
        test_skip("analyses through ssh", "OpenSSH's server and client are not both installed");
    return found;
}

static int free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(bind(probe, (struct sockaddr *)&address, size), 0);
    ck_assert_int_eq(getsockname(probe, (struct sockaddr *)&address, &size), 0);
    close(probe);
    return ntohs(address.sin_port);
}

static void write_settings(const char *here)
{
    const int port = free_port();
    test_run_ok("mkdir -p far/temporary && for key in host user; do "
                "ssh-keygen -q -t ed25519 -N '' -f $key.key; done && "
                "echo \"" SERVER_NAME " $(cat host.key.pub)\" > known_hosts");
    char text[4096];
    snprintf(text, sizeof text,
             "ListenAddress 127.0.0.1:%2$d\nHostKey \"%1$s/host.key\"\nPidFile \"%1$s/sshd.pid\"\n"
             "AuthorizedKeysFile \"%1$s/user.key.pub\"\nAuthenticationMethods publickey\n"
             "StrictModes no\nUsePAM no\nPermitUserRC no\nDisableForwarding yes\n",
             here, port);
    test_write_file("sshd_config", text);
    snprintf(text, sizeof text,
             "HostName 127.0.0.1\nPort %2$d\nHostKeyAlias " SERVER_NAME "\nBatchMode yes\n"
             "IdentityFile \"%1$s/user.key\"\nIdentitiesOnly yes\nIdentityAgent none\n"
             "UserKnownHostsFile \"%1$s/known_hosts\"\nKexAlgorithms curve25519-sha256\n",
             here, port);
    test_write_file("ssh_config", text);
}

static void point_at_server(const char *here)
{
    write_script("client", "echo $$ > client.pid; exec ssh -F ssh_config \"$@\"");
    setenv("GPUTALLY_SSH", "./client", 1);
    test_run_ok("export -p | grep -E '^export (PATH|VK_\\w*|GPUTALLY_PLUGIN_PATH|PRETEND_\\w*|"
                "LD_PRELOAD|\\w*SAN_OPTIONS)=' > far/profile");
    char command[4096];
    snprintf(command, sizeof command,
             "echo Welcome; cd '%s/far'; . ./profile; TMPDIR=temporary exec gputally", here);
    setenv("GPUTALLY_REMOTE_COMMAND", command, 1);
}

void start_server(void)
{
    char *here = getcwd(NULL, 0);
    write_settings(here);
    point_at_server(here);
    free(here);
    if (geteuid() == 0) /* As root it needs this, which its service makes where that runs. */
        mkdir("/run/sshd", 0755);
    const pid_t server = fork();
    ck_assert_int_ge(server, 0);
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execl(SSHD, SSHD, "-D", "-E", "sshd.log", "-f", realpath("sshd_config", NULL), NULL);
        _exit(EXIT_FAILURE);
    }
    wait_until("test -s sshd.pid");
}

void cut_connection(void)
{
    ck_assert_int_eq(kill((pid_t)strtol(test_read_file("client.pid"), NULL, 10), SIGKILL), 0);
}
