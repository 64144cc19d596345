/* An ALSA plugin that behaves like a sound card: it plays in real time, runs dry, and can be unplugged.
 *
 * Everything it is given goes to FOLDER/log, each block with when it was written and when it is heard.
 * The files FOLDER/busy and FOLDER/unplugged switch those faults on.
 */
#include <alsa/asoundlib.h>
#include <alsa/pcm_external.h>
#include <limits.h>
#include <sys/timerfd.h>

enum kind { OPEN, SOUND, DROP, CLOSE, UNDERRUN };

struct record {
    double written, heard;
    int32_t kind, rate, channels, frames;
};

struct card {
    snd_pcm_ioplug_t io;
    char folder[PATH_MAX / 2];
    int log;
    double began; /* when frame 0 was heard; 0 while stopped */
    long frames;  /* written since then */
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static int is_on(const char *folder, const char *fault) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, fault);
    return access(path, F_OK) == 0;
}

static int note(struct card *card, enum kind kind, double heard, const void *samples, int frames) {
    struct record record = {now(), heard, kind, card->io.rate, card->io.channels, frames};
    if (write(card->log, &record, sizeof record) < 0 || write(card->log, samples, 2 * frames * record.channels) < 0)
        return -errno;
    return 0;
}

static int start(snd_pcm_ioplug_t *io) { return 0; }

static int stop(snd_pcm_ioplug_t *io) {
    struct card *card = io->private_data;
    card->began = card->frames = 0;
    return note(card, DROP, now(), NULL, 0);
}

static int prepare(snd_pcm_ioplug_t *io) {
    struct card *card = io->private_data;
    struct itimerspec every_2_ms = {{0, 2000000}, {0, 2000000}};
    card->began = card->frames = 0;
    return timerfd_settime(io->poll_fd, 0, &every_2_ms, NULL);
}

static snd_pcm_sframes_t pointer(snd_pcm_ioplug_t *io) {
    struct card *card = io->private_data;
    long played = card->began ? (now() - card->began) * io->rate : 0;
    if (played > card->frames && io->state == SND_PCM_STATE_RUNNING) {
        note(card, UNDERRUN, now(), NULL, 0);
        return -EPIPE;
    }
    if (played >= card->frames)
        return card->frames;
    return played - played % io->period_size; /* many cards tell their position only once a period */
}

static snd_pcm_sframes_t transfer(snd_pcm_ioplug_t *io, const snd_pcm_channel_area_t *areas,
                                  snd_pcm_uframes_t offset, snd_pcm_uframes_t frames) {
    struct card *card = io->private_data;
    if (is_on(card->folder, "unplugged"))
        return -ENODEV;
    if (!card->began)
        card->began = now();
    double heard = card->began + (double)card->frames / io->rate;
    card->frames += frames;
    int error = note(card, SOUND, heard, (char *)areas->addr + offset * areas->step / 8, frames);
    return error ? error : (snd_pcm_sframes_t)frames;
}

static int revents(snd_pcm_ioplug_t *io, struct pollfd *fds, unsigned int count, unsigned short *events) {
    uint64_t ticks;
    *events = read(io->poll_fd, &ticks, sizeof ticks) > 0 ? POLLOUT : 0;
    return 0;
}

static int release(snd_pcm_ioplug_t *io) {
    struct card *card = io->private_data;
    note(card, CLOSE, now(), NULL, 0);
    close(card->log);
    close(io->poll_fd);
    free(card);
    return 0;
}

static const snd_pcm_ioplug_callback_t callbacks = {
    .start = start, .stop = stop, .prepare = prepare, .pointer = pointer,
    .transfer = transfer, .poll_revents = revents, .close = release,
};

SND_PCM_PLUGIN_DEFINE_FUNC(paced) {
    static const unsigned int interleaved = SND_PCM_ACCESS_RW_INTERLEAVED, s16 = SND_PCM_FORMAT_S16_LE;
    const char *folder = "";
    long rate = 0, channels = 0; /* the only ones that it takes; 0 for any */
    long period_bytes = 64;      /* the least that it takes */
    snd_config_t *value;
    if (snd_config_search(conf, "folder", &value) == 0) snd_config_get_string(value, &folder);
    if (snd_config_search(conf, "rate", &value) == 0) snd_config_get_integer(value, &rate);
    if (snd_config_search(conf, "channels", &value) == 0) snd_config_get_integer(value, &channels);
    if (snd_config_search(conf, "period_bytes", &value) == 0) snd_config_get_integer(value, &period_bytes);
    if (is_on(folder, "unplugged")) return -ENODEV;
    if (is_on(folder, "busy")) return -EBUSY;

    struct card *card = calloc(1, sizeof *card);
    char path[PATH_MAX];
    snprintf(card->folder, sizeof card->folder, "%s", folder);
    snprintf(path, sizeof path, "%s/log", folder);
    card->log = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
    card->io = (snd_pcm_ioplug_t){
        .version = SND_PCM_IOPLUG_VERSION, .name = "paced", .flags = SND_PCM_IOPLUG_FLAG_BOUNDARY_WA,
        .poll_fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC), .poll_events = POLLIN,
        .callback = &callbacks, .private_data = card,
    };
    int error = snd_pcm_ioplug_create(&card->io, name, stream, mode);
    if (error < 0) return error;
    snd_pcm_ioplug_set_param_list(&card->io, SND_PCM_IOPLUG_HW_ACCESS, 1, &interleaved);
    snd_pcm_ioplug_set_param_list(&card->io, SND_PCM_IOPLUG_HW_FORMAT, 1, &s16);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_CHANNELS, channels ?: 1, channels ?: 2);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_RATE, rate ?: 8000, rate ?: 48000);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_PERIOD_BYTES, period_bytes, 65536);
    snd_pcm_ioplug_set_param_minmax(&card->io, SND_PCM_IOPLUG_HW_PERIODS, 2, 1024);
    *pcmp = card->io.pcm;
    return note(card, OPEN, now(), NULL, 0);
}

SND_PCM_PLUGIN_SYMBOL(paced);
