// draw VS.dxbc PS.dxbc CS.dxbc: Direct3D 11 through DXVK, with no window. Each of three rounds
// draws, dispatches, and prints a checksum of the picture.

#include <d3d11.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <iterator>
#include <string>

#define CHECK(call) check(call, #call)

static const unsigned SIDE = 64;

static void check(HRESULT result, const char *call)
{
    if (FAILED(result)) {
        fprintf(stderr, "%s failed\n", call);
        exit(1);
    }
}

static std::string read_file(const char *path)
{
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

static unsigned checksum(ID3D11DeviceContext *context, ID3D11Texture2D *staging)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    CHECK(context->Map(staging, 0, D3D11_MAP_READ, 0, &mapped));
    unsigned sum = 0;
    for (unsigned row = 0; row < SIDE; row++)
        for (unsigned byte = 0; byte < 4 * SIDE; byte++)
            sum =
                sum * 31 + static_cast<unsigned char *>(mapped.pData)[row * mapped.RowPitch + byte];
    context->Unmap(staging, 0);
    return sum;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: draw VS.dxbc PS.dxbc CS.dxbc\n", stderr);
        return 2;
    }
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    CHECK(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                            D3D11_SDK_VERSION, &device, nullptr, &context));

    D3D11_TEXTURE2D_DESC texture = {};
    texture.Width = texture.Height = SIDE;
    texture.MipLevels = texture.ArraySize = texture.SampleDesc.Count = 1;
    texture.Format = DXGI_FORMAT_R8G8B8A8_UNORM;
    texture.BindFlags = D3D11_BIND_RENDER_TARGET | D3D11_BIND_UNORDERED_ACCESS;
    ID3D11Texture2D *target, *staging;
    CHECK(device->CreateTexture2D(&texture, nullptr, &target));
    texture.Usage = D3D11_USAGE_STAGING;
    texture.BindFlags = 0;
    texture.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    CHECK(device->CreateTexture2D(&texture, nullptr, &staging));
    ID3D11RenderTargetView *attachment;
    ID3D11UnorderedAccessView *storage, *no_storage = nullptr;
    CHECK(device->CreateRenderTargetView(target, nullptr, &attachment));
    CHECK(device->CreateUnorderedAccessView(target, nullptr, &storage));

    const std::string code[] = {read_file(argv[1]), read_file(argv[2]), read_file(argv[3])};
    ID3D11VertexShader *vertex;
    ID3D11PixelShader *pixel;
    ID3D11ComputeShader *compute;
    CHECK(device->CreateVertexShader(code[0].data(), code[0].size(), nullptr, &vertex));
    CHECK(device->CreatePixelShader(code[1].data(), code[1].size(), nullptr, &pixel));
    CHECK(device->CreateComputeShader(code[2].data(), code[2].size(), nullptr, &compute));

    const D3D11_VIEWPORT viewport = {0, 0, SIDE, SIDE, 0, 1};
    context->RSSetViewports(1, &viewport);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    context->VSSetShader(vertex, nullptr, 0);
    context->PSSetShader(pixel, nullptr, 0);
    context->CSSetShader(compute, nullptr, 0);
    for (unsigned round = 1; round <= 3; round++) {
        context->OMSetRenderTargets(1, &attachment, nullptr);
        context->Draw(3, 0);
        context->OMSetRenderTargets(0, nullptr, nullptr);
        context->CSSetUnorderedAccessViews(0, 1, &storage, nullptr);
        context->Dispatch(round, 1, 1);
        context->CSSetUnorderedAccessViews(0, 1, &no_storage, nullptr);
        context->CopyResource(staging, target);
        printf("RESULT %08x\n", checksum(context, staging));
    }

    context->ClearState();
    for (IUnknown *object : std::initializer_list<IUnknown *>{
             vertex, pixel, compute, storage, attachment, target, staging, context, device})
        object->Release();
}
